"""The word lists behind the entity rules."""

from kgstore.language.english import words

HONORIFICS = words("Dr Prof Professor Mr Mrs Ms Miss Sir Dame Rev Hon Gen Col Lt Capt Sen Gov")
OFFICES = words(
    """President Vice Prime Minister Chancellor Senator Governor Mayor Secretary Judge Justice
    General Admiral Colonel Major Captain Lieutenant Sergeant King Queen Emperor Empress Prince
    Princess Bishop Archbishop Cardinal Reverend Doctor Director Chairman CEO Chair Councillor
    Councilor Cllr Councilmember Commissioner Trustee Alderman"""
)
ABBREVIATIONS = HONORIFICS - words("Professor Miss Sir Dame") | words(
    "St Mt Ft No Vol Bros Dept Univ Fed Reg Stat Pub Bankr Civ Crim v vs"
)
COMPANY_ENDINGS = words("Inc Ltd LLC GmbH plc")
LEGAL_FORMS = words(
    """inc incorporated ltd limited llc llp lp plc gmbh ag sa nv bv oy pty pte corp corporation"""
)
GIVEN_NAMES = words(
    """Bill Bob Carol Chuck Dawn Don Earl Frank Gene Grace Grant Guy Harry Jack Jay Jean Jimmy Ken
    Marc Maria Mark Martin Max Mike Nick Pat Peter Ray Rick Rob Robin Rose Roger Sally Sue Ted Tom
    Victor Will Billy Bobby Johnny Terry Warren Brad Cliff Daisy Dale Deb Dick Drew Eve Glen Hank
    Hazel Heather Holly Iris Ivy Jenny Josh Joy Lance Lily Matt Molly Patty Penny Randy Rich Ruth
    Sandy Sherry Timothy Tony Wade"""
)
"""Those that the dictionary has as ordinary words."""
NO_GIVEN_NAMES = words(
    """The San Santa Santo Los Las La Le Les El St Mt Ft Rio Sri Hong Costa Puerto African American
    Australian Brazilian British Canadian Chinese Danish Dutch Egyptian English European French
    German Greek Indian Irish Italian Japanese Korean Mexican Moroccan Norwegian Polish Russian
    Scottish Soviet Spanish Swedish Swiss Turkish Welsh"""
)
KINDS = words(
    """Academy Act Administration Agency Air Airlines Airport Alliance Area Army Association
    Authority Avenue Award Awards Band Bank Bay Beach Board Bridge Building Bureau Castle Center
    Centre Championship Channel Church City Club Coast College Commission Committee Company
    Consulting Corporation Corps Council County Court Creek Cup Department District Division
    Empire Entertainment Festival Film Films Force Forest Foundation Games Government Group
    Highway Holdings Hospital Hotel House Inc Industries Institute International Island Islands
    Journal Kingdom Laboratories Laboratory Lake League Library Line Ltd Magazine Media Ministry
    Motors Mountain Mountains Museum Music National Navy Network News Ocean Office Orchestra
    Palace Park Parliament Partners Party Peninsula Pictures Press Prize Productions Program
    Project Province Radio Railway Records Region Republic River Road School Sea Series Server
    Service Services Show Society Square Stadium State States Station Street Studio Studios
    Subcommittee System Systems Team Technologies Television Theatre Theme Times Tower Township
    Trust Union United University Valley War Workgroup Works"""
)
"""They end the name of a place, a body or a work, and so not a person's."""
PARTICLES = words("de del della der den di da do dos du des la le van von y al el bin ibn upon zu")
LINKS = words("of the and for in on at to a an from with by")
CALENDAR = words(
    """January February March April May June July August September October November December Jan
    Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Monday Tuesday Wednesday Thursday Friday Saturday
    Sunday"""
)
DOCUMENT_PARTS = words(
    """abstract acknowledgement acknowledgment annex appendix author background bibliography
    caution chapter conclusion content copyright description detail discussion example faq fig
    figure foreword glossary history important index introduction item license link list method
    miscellaneous name note notice option overview page paragraph part preface reference remark
    result row column section slide step summary synopsis table tip usage warning"""
) | {"see also", "external link", "further reading", "getting started", "table of content"}
VAGUE_NOUNS = DOCUMENT_PARTS | words(
    """ability action amount answer anyone anything approach area argument aspect attempt behavior
    behaviour bit call case change character choice code command condition course data date day
    default difference effect end entry error etc event fact feature field file film form format
    function goal group idea information input instance issue kind level line lot majority man
    manner matter member mode need none number object one operation order other output parameter
    people percent period person place point problem process program purpose question range reason
    rest return set setting side situation size sort string stuff support system term text thing
    time today true false null total type use user value variable version way week word work year"""
)
VAGUE_ADJECTIVES = words(
    """actual additional alternative annual appropriate arbitrary basic current default different
    entire equal essential eventual famous final following general identical individual initial
    necessary normal numerous obvious official optional ordinary original particular popular
    potential previous primary principal real regular respective serious several similar special
    specific successful total typical usual various"""
)
