"""A request for each route, with the rule that the route must state. A new route needs a line."""

from kgstore.service.rules import CHANGE, OPEN, READ

ASKED = {"question": "Who built the Velm pump?"}
CHOICES = ASKED | {"choices": ["Harn Works", "Tessel Engineering"]}
PUMP = {"name": "Velm pump"}
IN_BODY, IN_QUERY = "body", "query"


def cases(corpus, document, id, mark):
    """By the route's name: its rule, its path, where it takes the corpus, and its fields. They name
    this corpus's PDF, question and mark. Those that delete what others read come last."""
    named = {"corpus": corpus} if corpus else {}
    file, question = f"/v1/documents/{document}", f"/v1/questions/{id}"
    return {
        "page": (OPEN, "/", None, {}),
        "health": (OPEN, "/health", None, {}),
        "metrics": (OPEN, "/metrics", None, {}),
        "login": (OPEN, "/v1/login", IN_BODY, {"code": "none"}),
        "me": (READ, "/v1/me", None, {}),
        "logout": (READ, "/v1/logout", None, {}),
        "corpora": (READ, "/v1/corpora", None, {}),
        "ask": (READ, "/v1/ask", IN_BODY, ASKED | named),
        "ask_stream": (READ, "/v1/ask/stream", IN_BODY, ASKED | named),
        "search": (READ, "/v1/search", IN_BODY, ASKED | named),
        "answer": (READ, "/v1/answer", IN_BODY, CHOICES | named),
        "build": (READ, "/v1/build", IN_BODY, {"questions": [CHOICES]} | named),
        "infer": (
            READ,
            "/v1/infer",
            IN_BODY,
            {"text": "Mara won.", "relations": ["xWant"]} | named,
        ),
        "emotions": (READ, "/v1/emotions", IN_BODY, {"text": "Mara won.", "character": "Mara"}),
        "extract": (READ, "/v1/extract", IN_BODY, {"text": "Roots absorb water."}),
        "query": (READ, "/v1/query", IN_BODY, {"query": "main-entities", "parameters": named}),
        "entities": (READ, "/v1/entities", IN_QUERY, {"name": "Velm pump"} | named),
        "entity": (READ, "/v1/entity", IN_QUERY, PUMP | named),
        "timeline": (READ, "/v1/timeline", IN_QUERY, PUMP | named),
        "merge_entities": (
            CHANGE,
            "/v1/entities/merge",
            IN_BODY,
            PUMP | {"into": "Velm pump"} | named,
        ),
        "split_entity": (CHANGE, "/v1/entities/split", IN_BODY, PUMP | {"called": "Harn"} | named),
        "retype_entity": (CHANGE, "/v1/entities/retype", IN_BODY, PUMP | {"type": "firm"} | named),
        "corrections": (READ, "/v1/corrections", IN_QUERY, named),
        "add_corrections": (CHANGE, "/v1/corrections", IN_BODY, {"corrections": []} | named),
        "undo_corrections": (CHANGE, "/v1/corrections", IN_QUERY, PUMP | named),
        "passages": (READ, "/v1/passages", IN_QUERY, {"source": document, "line": 1} | named),
        "documents": (READ, "/v1/documents", IN_QUERY, named),
        "document": (READ, file, IN_QUERY, named),
        "outline": (READ, f"{file}/outline", IN_QUERY, named),
        "section": (READ, f"{file}/section", IN_QUERY, named),
        "picture": (READ, f"{file}/pages/1", IN_QUERY, {"width": 100} | named),
        "original": (READ, f"{file}/original", IN_QUERY, named),
        "questions": (READ, "/v1/questions", IN_QUERY, named),
        "history": (READ, "/v1/history", IN_QUERY, named),
        "history_entry": (READ, question, IN_QUERY, named),
        "explanation": (READ, f"{question}/explanation", IN_QUERY, named),
        "graph": (READ, f"{question}/graph", IN_QUERY, named),
        "reopen": (READ, f"{question}/reply", IN_QUERY, named),
        "mark": (READ, "/v1/marks", IN_BODY, ASKED | {"reply": {}, "right": False} | named),
        "marks": (READ, "/v1/marks", IN_QUERY, named),
        "export_marks": (READ, "/v1/marks/export", IN_QUERY, named),
        "delete_mark": (READ, f"/v1/marks/{mark}", IN_QUERY, named),
        "delete_question": (READ, question, IN_QUERY, named),
        "delete_questions": (READ, "/v1/questions", IN_QUERY, named),
        "upload": (CHANGE, "/v1/documents/empty.txt", IN_QUERY, named),
        "dismiss_failure": (CHANGE, f"{file}/failure", IN_QUERY, named),
        "delete": (CHANGE, "/v1/documents/absent.txt", IN_QUERY, named),
    }
