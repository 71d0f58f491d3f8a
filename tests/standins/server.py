"""A loopback HTTP server with scripted faults and an OAuth 2 token service, for the stand-ins."""

import base64
import hashlib
import itertools
import json
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tirai_worker.credentials import oauth


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    def get(self, name, default=None):
        return self.query.get(name, [default])[0]

    def list(self, name):
        return [item for value in self.query.get(name, []) for item in value.split(",")]

    @property
    def bearer(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")


@dataclass
class Answer(Exception):
    """Raised or returned. A `body` that is an iterator is streamed; no `status` hangs up."""

    status: int | None
    body: object = None
    headers: dict = field(default_factory=dict)


def iso(time=None):
    return (time or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


class StandIn:
    """Use as a context manager. `requests` lists what it was asked, in order."""

    platform = scope = None
    single_use_refresh_tokens = False

    def __init__(self):
        self.requests = []
        self.access_tokens, self.refresh_tokens, self.issued = set(), set(), []
        self.missing = set()  # ends of paths that are not served
        self.closing = threading.Event()
        self._hooks, self._codes, self._numbers = [], {}, itertools.count(1)
        self._lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def calls(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def on(self, ending, hook, *, after=0, times=1):
        """Let `after` requests to the path pass, then answer `times` by `hook(request, serve)`."""
        self._hooks.append([ending, hook, after, times])

    def fail(self, ending, answer, **when):
        self.on(ending, lambda request, serve: answer, **when)

    def mend(self):
        self._hooks.clear()

    def consent(self, url):
        """The owner agrees on the consent page at `url`: the `state` and `code` that come back."""
        query = {name: values[0] for name, values in parse_qs(urlsplit(url).query).items()}
        code = f"code-{next(self._numbers)}"
        self._codes[code] = query
        return query["state"], code

    def connect(self, store):
        """Take a store through the whole login."""
        oauth.save_client(store, self.platform, "client-id", "secret-of-client")
        url = oauth.begin(store, self.platform, "http://127.0.0.1/callback")
        return oauth.finish(store, self.platform, *self.consent(url))

    def answer(self, request):
        self.requests.append(request)
        with self._lock:
            chosen = None
            for hook in self._hooks:
                if request.path.endswith(hook[0]):
                    hook[2] -= 1
                    if -hook[3] <= hook[2] < 0:
                        chosen = chosen or hook[1]
        return chosen(request, self._serve) if chosen else self._serve(request)

    def route(self, request):
        raise NotImplementedError

    def _serve(self, request):
        with self._lock:
            try:
                if request.path.endswith(tuple(self.missing)):
                    return Answer(404, "<html>Not Found</html>")
                if request.path.endswith(("/token", "/revoke")):
                    return Answer(200, self._oauth(request))
                answer = self.route(request)
            except Answer as error:
                return error
        return answer if isinstance(answer, Answer) else Answer(200, answer)

    def _oauth(self, request):
        form = {name: values[0] for name, values in parse_qs(request.body.decode()).items()}
        if request.path.endswith("/revoke"):
            self.refresh_tokens.discard(form["token"])
            return {}
        basic = request.headers.get("Authorization", "").removeprefix("Basic ")
        secret = form.get("client_secret") or base64.b64decode(basic).decode().partition(":")[2]
        if secret != "secret-of-client":
            raise Answer(401, {"error": "invalid_client"})
        if form["grant_type"] == "refresh_token":
            good, renews = form["refresh_token"] in self.refresh_tokens, False
            if self.single_use_refresh_tokens:
                self.refresh_tokens.discard(form["refresh_token"])
                renews = True
        else:
            asked, renews = self._codes.pop(form["code"], {}), True
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            good = asked.get("code_challenge") == base64.urlsafe_b64encode(digest).decode()[:-1]
            good = good and asked["redirect_uri"] == form["redirect_uri"]
        if not good:
            raise Answer(400, {"error": "invalid_grant"})
        tokens = {"access_token": self._issue(self.access_tokens), "scope": self.scope}
        if renews:
            tokens["refresh_token"] = self._issue(self.refresh_tokens)
        return tokens | {"expires_in": 3600, "token_type": "Bearer"}

    def _issue(self, valid):
        token = f"secret-token-{next(self._numbers)}"
        valid.add(token)
        self.issued.append(token)
        return token


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        request = Request(self.command, url.path, parse_qs(url.query), self.headers, body)
        answer = self.server.stand_in.answer(request)
        if answer.status is None:
            self.close_connection = True
            return
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        if hasattr(answer.body, "__next__"):
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            try:
                for chunk in itertools.chain(answer.body, [b""]):
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            finally:
                answer.body.close()
            return
        text = answer.body if isinstance(answer.body, str | None) else json.dumps(answer.body)
        content = (text or "").encode()
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_):
        pass
