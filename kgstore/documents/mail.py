"""A saved e-mail message: who wrote to whom, the body, and each attachment under its name."""

import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.message import EmailMessage

from kgstore.core.errors import InputError
from kgstore.documents import embedded, limits
from kgstore.documents.blocks import FIELD, HEADING, TITLE, Block, Source
from kgstore.documents.sentences import tidy
from kgstore.values.documents import PROSE

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_BODIES = {"text/html": "the message.html", "text/plain": "the message.txt"}
# Spaces that a mail server may add to a line, where they would stop its decoding.
_PADDING = re.compile(rb"(=|\nContent-Transfer-Encoding: [\w-]+)[ \t]+(?=\r?\n)", re.IGNORECASE)
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")


def read_mail(source: Source) -> list[Block]:
    content = source.file.path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    _check_parts(source, content)
    message = email.message_from_bytes(_PADDING.sub(rb"\1", content), policy=email.policy.default)
    if not any(name in message for name in (*_HEADERS, "Content-Type")):
        raise InputError(
            f"{source.file} is no e-mail message: it does not start with headers such as From. "
            "Save it again as .eml from the mail program."
        )
    stated = {name: text for name in _HEADERS if (text := tidy(str(message.get(name, ""))))}
    values = {name.lower(): text for name, text in stated.items()}
    if sent := getattr(message["Date"], "datetime", None):
        values["date"] = sent.isoformat()
    blocks = [Block(FIELD, [(1, text)], term=n, original="header") for n, text in values.items()]
    blocks += [Block(TITLE, [(1, stated["Subject"])])] if "Subject" in stated else []
    blocks += [Block(PROSE, [(1, f"{name}: {text}")]) for name, text in stated.items()]
    parts = list(_parts(message))
    for part in filter(_is_body, parts):
        blocks += [b for b in _body(source, part) if b.kind not in (FIELD, TITLE)]
    for part in parts:
        if not _is_body(part) and part.get_content_subtype() not in _SIGNATURES:
            blocks += _attachment(source, part)
    return blocks


def _check_parts(source: Source, content: bytes) -> None:
    """By the lines that part them, since parsing very many would be slow."""
    boundaries = set(re.findall(rb'(?i)boundary="?([^"\s;]+)', content))
    count = sum(line[1] in boundaries for line in re.finditer(rb"\n--(\S+)", content))
    if count > limits.MAIL_PARTS:
        raise InputError(
            f"{source.file} has {count:,} parts, and the limit is {limits.MAIL_PARTS:,}. "
            "Save its attachments, and add those."
        )


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of several forms of one text, only the richest: HTML has tables, and shows what is struck."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    forms = [list(_parts(inner)) for inner in part.iter_parts() if isinstance(inner, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        texts = [form for form in forms if any(_is_body(p) and _bytes(p).strip() for p in form)]
        rich = [form for form in texts if any(p.get_content_subtype() == "html" for p in form)]
        chosen = (rich or texts)[-1:]
        forms = chosen + [[p for p in f if not _is_body(p)] for f in forms if f not in chosen]
    for form in forms:
        yield from form


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in _BODIES and not (part.is_attachment() or part.get_filename())


def _bytes(part: EmailMessage) -> bytes:
    if part.is_multipart():  # a forwarded message, which is written as it came
        kept = email.policy.default.clone(refold_source="none")
        return b"".join(inner.as_bytes(policy=kept) for inner in part.get_payload())  # type: ignore[union-attr]
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _body(source: Source, part: EmailMessage) -> list[Block]:
    charset = part.get_content_charset() or source.file.encoding
    try:
        text = _bytes(part).decode(charset, errors="replace").replace("\0", "")
    except (LookupError, ValueError):
        source.note(f"{source.file}: left out text in an unknown encoding, {charset!r}.")
        return []
    if "\ufffd" in text:
        source.note(f"{source.file}: some characters are not {charset}, and are stored as \ufffd.")
    if part.get_content_subtype() == "plain":
        text = re.sub(r"(?m)^>[> ]*", "", text.replace("\r\n", "\n"))
        if str(part.get_param("format")).lower() == "flowed":  # a space ends a wrapped line
            joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?m)(?<!^--) \n(?!\n)", joint, text)
    # The byte-order mark outranks a page's own declaration, which is of the bytes before decoding.
    content = text.lstrip("\ufeff").encode("utf-8-sig", errors="replace")
    name = _BODIES[part.get_content_type()]
    return embedded.blocks(source, name, content, "utf-8") if text.strip() else []


def _attachment(source: Source, part: EmailMessage) -> Iterator[Block]:
    kind = part.get_content_type()
    name = tidy(part.get_filename() or "") or "unnamed"
    suffix = ".eml" if kind == "message/rfc822" else mimetypes.guess_extension(kind) or ""
    typed = name.lower().endswith(".eml") if suffix == ".eml" else "." in name
    file = name if typed else name + suffix
    found = embedded.blocks(source, file, _bytes(part), part.get_content_charset() or "")
    if found:
        yield Block(HEADING, [(1, f"Attachment: {name}")], 1)
    shown = {block.text for block in found if block.kind not in (FIELD, TITLE)}
    for block in found:
        if block.kind == HEADING:
            yield block._replace(level=block.level + 1)
        elif block.kind == TITLE and shown.isdisjoint((block.text, f"Subject: {block.text}")):
            yield Block(PROSE, block.lines)
        elif block.kind not in (FIELD, TITLE):
            yield block
