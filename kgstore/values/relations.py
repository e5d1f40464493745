"""The relations of ATOMIC and ATOMIC 2020, and how each is put into words."""

from dataclasses import dataclass

PERSON, EVENT, THING = "person", "event", "thing"
OTHERS = "others"


@dataclass(frozen=True)
class Relation:
    name: str
    """ATOMIC's name."""
    edge: str
    """The relationship type in Neo4j."""
    phrase: str
    """What follows the situation in a prompt; {} is the person or thing."""
    verb: str = ""
    """The paper's Table 6: what joins a person to an inference to make it a sentence."""
    about: str = PERSON
    form: str = ""
    """How a tail that begins with a verb goes on from the phrase: `to`, `purpose` or `ing`."""

    @property
    def about_others(self) -> bool:
        return self.name.startswith("o")


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("xIntent", "X_INTENT", "This is because {} wanted", "wants", form="to"),
        Relation("xNeed", "X_NEED", "Before that, {} needed", "needs", form="to"),
        Relation("xAttr", "X_ATTR", "{} is seen as", "is"),
        Relation("xEffect", "X_EFFECT", "As a result, {} then"),
        Relation("xReact", "X_REACT", "As a result, {} felt", "is"),
        Relation("xWant", "X_WANT", "As a result, {} wants", "wants", form="to"),
        Relation("oEffect", "O_EFFECT", "As a result, {} then"),
        Relation("oReact", "O_REACT", "As a result, {} felt", "is"),
        Relation("oWant", "O_WANT", "As a result, {} wants", "wants", form="to"),
        Relation("isAfter", "IS_AFTER", "Earlier,", about=EVENT),
        Relation("isBefore", "IS_BEFORE", "Later,", about=EVENT),
        Relation("HinderedBy", "HINDERED_BY", "This could not happen if", about=EVENT),
        Relation("Causes", "CAUSES", "This can lead to", about=EVENT, form="ing"),
        Relation("xReason", "X_REASON", "This is done", about=EVENT, form="purpose"),
        Relation("HasSubEvent", "HAS_SUB_EVENT", "This involves", about=EVENT, form="ing"),
        Relation("HasPrerequisite", "HAS_PREREQUISITE", "This requires", about=EVENT, form="ing"),
        Relation("ObjectUse", "OBJECT_USE", "{} is used", about=THING, form="purpose"),
        Relation("AtLocation", "AT_LOCATION", "{} is found in the", about=THING),
        Relation("MadeUpOf", "MADE_UP_OF", "{} is made up of", about=THING),
        Relation("HasProperty", "HAS_PROPERTY", "{} is usually", about=THING),
        Relation("CapableOf", "CAPABLE_OF", "{} is able", about=THING, form="to"),
        Relation("Desires", "DESIRES", "{} wants", about=THING, form="to"),
        Relation("NotDesires", "NOT_DESIRES", "{} does not want", about=THING, form="to"),
        Relation("IsA", "IS_A", "{} is a kind of", about=THING),
    )
}
SOCIAL = tuple(name for name, relation in RELATIONS.items() if relation.about == PERSON)
"""ATOMIC's own nine."""
