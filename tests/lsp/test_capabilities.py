"""A client gets only the forms that it has said it understands. The messages are read raw, as they were sent."""

import json
import os
import subprocess

import pytest

SCENE = """\
[vars]
# How many `lives`.
lives = 3
[ship]
shape = rect
on click = circle(5, 0)
x = lives
x = 2
[ship.gun]
text = "`{lives}`"
"""
SIGNATURE = "signatureHelp.signatureInformation."


class Session:
    """`capabilities` are dotted paths below `textDocument`, each with its value."""

    def __init__(self, path, capabilities, others):
        nested = {}
        for dotted, value in capabilities.items():
            *parents, last = dotted.split(".")
            table = nested
            for parent in parents:
                table = table.setdefault(parent, {})
            table[last] = value
        command = [os.environ.get("PAPERSTAGE", "paperstage"), "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.unasked = path.as_uri(), []
        self.offered = self.request("initialize", {"capabilities": {"textDocument": nested, **others}})["capabilities"]
        self.send(method="initialized", params={})
        document = {"uri": self.uri, "languageId": "paperstage", "version": 7, "text": SCENE}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, params):
        self.send(id="ours", method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if message.get("id") == "ours":
                return message["result"]
            self.unasked.append(message)

    def ask(self, question, line=0, character=0, **more):
        place = {"textDocument": {"uri": self.uri}, "position": {"line": line, "character": character}}
        return self.request(f"textDocument/{question}", {**place, **more})

    def sent(self, method):
        """What the server has sent of its own accord, which it does between two requests at the latest."""
        for _ in range(2):
            self.ask("hover")
        return [message["params"] for message in self.unasked if message["method"] == method]


@pytest.fixture
def start(tmp_path):
    path, sessions = tmp_path / "scenes/main.txt", []
    path.parent.mkdir()
    path.write_text(SCENE)

    def start(capabilities={}, **others):
        sessions.append(Session(path, capabilities, others))
        return sessions[-1]

    yield start
    for session in sessions:
        session.process.kill()
        session.process.communicate()


def help_texts(session):
    [signature] = session.ask("signatureHelp", 5, 18)["signatures"]
    [item] = [item for item in session.ask("completion", 5, 12)["items"] if item["label"] == "circle"]
    hover = session.ask("hover", 5, 12)["contents"]
    return [hover, item["documentation"], signature["documentation"], signature["parameters"][0]["documentation"]]


@pytest.mark.parametrize(
    "capability, places",
    [("hover.contentFormat", [0]), ("completion.completionItem.documentationFormat", [1]), (SIGNATURE + "documentationFormat", [2, 3])],
)
@pytest.mark.parametrize("formats", [None, [], ["plaintext"], ["plaintext", "markdown"], ["markdown", "plaintext"], ["html", "markdown"]])
def test_markdown_goes_only_where_it_is_preferred(start, capability, places, formats):
    is_preferred = formats in (["markdown", "plaintext"], ["html", "markdown"])
    for at, text in enumerate(help_texts(start({capability: formats}))):
        kind, value = ("plaintext", text) if isinstance(text, str) else (text["kind"], text["value"])
        assert kind == ("markdown" if is_preferred and at in places else "plaintext")
        assert value and (kind == "markdown" or "`" not in value)


def test_plain_text_keeps_the_authors_lines(start):
    page = start().ask("hover", 8, 7)["contents"]["value"]
    assert "[ship.gun]" in page and 'text = "`{lives}`"' in page and "```" not in page


def test_parameters_are_named_unless_offsets_are_taken(start):
    def first(session):
        [signature] = session.ask("signatureHelp", 5, 18)["signatures"]
        return signature["label"], signature["parameters"][0]["label"]

    _, name = first(start())
    label, (begin, end) = first(start({SIGNATURE + "parameterInformation.labelOffsetSupport": True}))
    assert name == label[begin:end] and name.startswith("radius")


def test_no_parameter_is_null_only_for_a_client_that_knows_it(start):
    for takes_null in [False, True]:
        session = start({SIGNATURE + "noActiveParameterSupport": takes_null})
        text = "[a]\nscript = circle(" + "1, " * 30
        document = {"uri": session.uri, "version": 8}
        session.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": text}]})
        assert (session.ask("signatureHelp", 1, 999)["activeParameter"] is None) == takes_null


def test_the_outline_is_flat_unless_nesting_is_taken(start):
    session = start()
    flat = session.ask("documentSymbol")
    assert all(set(symbol) <= {"name", "kind", "location", "containerName"} for symbol in flat)
    assert [(symbol["name"], symbol.get("containerName")) for symbol in flat[:3]] == [("vars", None), ("lives", "vars"), ("ship", None)]
    assert (flat[1]["location"]["uri"], flat[1]["location"]["range"]["start"]["line"]) == (session.uri, 2)
    nested = start({"documentSymbol.hierarchicalDocumentSymbolSupport": True}).ask("documentSymbol")
    assert [child["name"] for child in nested[0]["children"]] == ["lives"]


@pytest.mark.parametrize("known", [None, [1, 3], list(range(1, 26))])
def test_kinds_are_those_that_the_client_knows(start, known):
    session = start({"completion.completionItemKind.valueSet": known, "documentSymbol.symbolKind.valueSet": known})
    items = session.ask("completion", 4, 9)["items"] + session.ask("completion", 5, 4)["items"]
    completions = {item["kind"] for item in items if "kind" in item}
    symbols = {symbol["kind"] for symbol in session.ask("documentSymbol")}
    assert completions | symbols <= set(known or range(1, 19))
    assert ({20, 23} <= completions) == (24 in symbols) == (20 in (known or []))


def test_related_places_go_in_the_message_unless_they_are_taken(start):
    [plain] = start().sent("textDocument/publishDiagnostics")
    [twice] = plain["diagnostics"]
    assert "version" not in plain and set(twice) == {"range", "severity", "source", "message"}
    assert "\nscenes/main.txt:7: " in twice["message"]
    session = start({"publishDiagnostics.relatedInformation": True, "publishDiagnostics.versionSupport": True})
    [rich] = session.sent("textDocument/publishDiagnostics")
    [twice] = rich["diagnostics"]
    assert rich["version"] == 7 and "main.txt:7" not in twice["message"]
    assert [each["location"]["range"]["start"]["line"] for each in twice["relatedInformation"]] == [6]


def test_preparing_a_rename_is_offered_only_to_a_client_that_does_it(start):
    assert start().offered["renameProvider"] is True
    assert start({"rename.prepareSupport": True}).offered["renameProvider"] == {"prepareProvider": True}


def test_files_are_watched_only_by_a_client_that_offers(start):
    assert start().sent("client/registerCapability") == []
    session = start(workspace={"didChangeWatchedFiles": {"dynamicRegistration": True}})
    assert len(session.sent("client/registerCapability")) == 1


def test_the_forms_that_every_client_takes_serve_for_the_rest(start):
    session = start(general={"positionEncodings": ["utf-8", "utf-16"]})
    assert session.offered.get("positionEncoding", "utf-16") == "utf-16"
    assert [set(place) for place in session.ask("definition", 9, 11)] == [{"uri", "range"}]
    assert set(session.ask("rename", 8, 7, newName="cannon")) == {"changes"}
    for item in session.ask("completion", 5, 12)["items"]:
        assert set(item) <= {"label", "kind", "detail", "documentation", "sortText", "textEdit"}
        assert set(item["textEdit"]) == {"range", "newText"}
