"""A stand-in for the X API, written from its documentation."""

import html
import json
import queue
import re
from datetime import UTC, datetime, timedelta

from tests.standins.server import Answer, StandIn, iso

TOKEN = "secret-x-bearer"
OWNER = "pemilik"


def problem(status, kind, detail="It failed.", **headers):
    body = {"title": kind, "detail": detail, "type": f"https://api.x.com/2/problems/{kind}"}
    return Answer(status, body, {name.replace("_", "-"): str(v) for name, v in headers.items()})


def not_found(key):
    detail = f"Could not find [{key}]."
    return {"errors": [{"title": "Not Found Error", "detail": detail, "resource_id": key}]}


class X(StandIn):
    """`sold` lists the id of each post returned, and `acted` each change that was made."""

    platform, scope = "x", "tweet.read users.read tweet.moderate.write offline.access"
    single_use_refresh_tokens = True

    def __init__(self):
        super().__init__()
        self.posts, self.users, self.rules = {}, {OWNER: "1"}, {}
        self.sold, self.acted, self.hidden = [], [], set()
        self.stream = None  # the open connection's queue
        self.env = {"TIRAI_X_BEARER_TOKEN": TOKEN, "TIRAI_X_API_URL": self.url}

    def add_conversation(self, root, texts=(), *, author=OWNER, at=None):
        """Returns the ids of its replies, oldest first."""
        self.add_post("Selamat pagi", key=root, author=author, at=at)
        return [self.add_post(text, root=root, at=at) for text in texts]

    def add_post(self, text, *, root=None, key=None, author=None, at=None):
        key = key or str(2_000_000_000_000_000_000 + len(self.posts))
        author = author or f"warga{len(self.posts)}"
        self.users.setdefault(author, str(len(self.users) + 1))
        post = {"id": key, "text": text, "root": root or key, "author": author, "at": iso(at)}
        self.posts[key] = post
        if self.stream and any(_matches(post, rule["value"]) for rule in self.rules.values()):
            self.stream.put(post)
        return key

    def hang_up(self):
        stream, self.stream = self.stream, None
        stream.put(None)

    def route(self, request):
        if request.bearer != TOKEN and request.bearer not in self.access_tokens:
            return problem(401, "about:blank", "Unauthorized")
        match request.method, request.path.split("/")[2:]:
            case "GET", ["tweets", "search", "stream"]:
                return self._connect(request)
            case _, ["tweets", "search", "stream", "rules"]:
                return self._rules(request)
            case "GET", ["tweets", "search", span]:
                week = iso(datetime.now(UTC) - timedelta(days=7 if span == "recent" else 30))
                start = request.get("start_time", week)[:19]
                found = [p for p in self.posts.values() if _matches(p, request.get("query"))]
                return self._list(request, [p for p in found if p["at"] >= start], "next_token", 10)
            case "GET", ["tweets", key]:
                return self._one(request, self.posts[key]) if key in self.posts else not_found(key)
            case "GET", ["users", "me"]:
                return {"data": self._user(OWNER)}
            case "GET", ["users", "by", "username", name]:
                return {"data": self._user(name)} if name in self.users else not_found(name)
            case "GET", ["users", key, "mentions"]:
                name = next(name for name, known in self.users.items() if known == key)
                found = [p for p in self.posts.values() if f"@{name}" in p["text"]]
                return self._list(request, found, "pagination_token", 5)
            case "PUT", ["tweets", key, "hidden"]:
                return self._hide(request, key)
        return problem(404, "resource-not-found")

    def _list(self, request, posts, token_name, least):
        size = int(request.get("max_results", 10))
        if not least <= size <= 100:
            return problem(400, "invalid-request", "max_results is out of range")
        since, below = int(request.get("since_id", 0)), int(request.get(token_name, 10**19))
        posts = [p for p in posts if since < int(p["id"]) < below]
        posts.sort(key=lambda post: -int(post["id"]))
        meta = {"result_count": len(posts[:size])}
        meta |= {"next_token": posts[size - 1]["id"]} if posts[size:] else {}
        return (self._render(request, posts[:size]) if posts else {}) | {"meta": meta}

    def _one(self, request, post):
        answer = self._render(request, [post])
        return answer | {"data": answer["data"][0]}

    def _render(self, request, posts):
        asked = {"id", "text", "edit_history_tweet_ids", *request.list("tweet.fields")}
        data = []
        for post in posts:
            text = html.escape(post["text"], quote=False)
            fields = {"id": post["id"], "text": text[:280], "edit_history_tweet_ids": [post["id"]]}
            fields |= {"author_id": self.users[post["author"]], "created_at": post["at"]}
            fields |= {"conversation_id": post["root"]}
            fields |= {"note_tweet": {"text": text}} if len(text) > 280 else {}
            if post["root"] != post["id"]:
                fields["referenced_tweets"] = [{"type": "replied_to", "id": post["root"]}]
            data.append({name: value for name, value in fields.items() if name in asked})
            self.sold.append(post["id"])
        if "author_id" not in request.list("expansions"):
            return {"data": data}
        users = [self._user(name) for name in {post["author"] for post in posts}]
        return {"data": data, "includes": {"users": users}}

    def _user(self, name):
        return {"id": self.users[name], "username": name, "name": name.title()}

    def _hide(self, request, key):
        if key not in self.posts:
            return problem(404, "resource-not-found")
        root = self.posts.get(self.posts[key]["root"], {})
        if request.bearer == TOKEN or root.get("author") != OWNER:
            return problem(403, "not-authorized-for-resource", "You cannot hide this reply.")
        hidden = json.loads(request.body)["hidden"]
        (self.hidden.add if hidden else self.hidden.discard)(key)
        self.acted.append((key, hidden))
        return {"data": {"hidden": hidden}}

    def _rules(self, request):
        if request.method == "GET":
            return ({"data": list(self.rules.values())} if self.rules else {}) | {"meta": {}}
        change, added = json.loads(request.body), []
        for rule in change.get("add", []):
            added.append(rule | {"id": str(next(self._numbers))})
            self.rules[added[-1]["id"]] = added[-1]
        for key in change.get("delete", {}).get("ids", []):
            self.rules.pop(key, None)
        return ({"data": added} if added else {}) | {"meta": {}}

    def _connect(self, request):
        if self.stream:
            return problem(429, "streaming-connection", "TooManyConnections")
        self.stream = queue.Queue()
        return Answer(200, self._lines(request, self.stream))

    def _lines(self, request, posts):
        try:
            while not self.closing.is_set():
                try:
                    post = posts.get(timeout=0.05)
                except queue.Empty:
                    yield b"\r\n"
                    continue
                if post is None:
                    return
                rules = [rule for rule in self.rules.values() if _matches(post, rule["value"])]
                message = self._one(request, post) | {"matching_rules": rules}
                yield json.dumps(message).encode() + b"\r\n"
        finally:
            if self.stream is posts:
                self.stream = None


def _matches(post, query):
    if match := re.fullmatch(r"conversation_id:(\d+)", query):
        return post["root"] == match[1] != post["id"]
    return all(word in post["text"].lower() for word in query.lower().split())
