"""Add the random secrets that docker-compose.yml needs to .env. Existing ones are kept."""

import re
import secrets
from pathlib import Path

path = Path(__file__).resolve().parent.parent / ".env"
path.touch(mode=0o600)
text = path.read_text(encoding="utf-8")
with path.open("a", encoding="utf-8") as file:
    for name in ("POSTGRES_PASSWORD", "TIRAI_SECRET_KEY"):
        if not re.search(rf"^{name}=\S", text, re.MULTILINE):
            file.write(f"\n{name}={secrets.token_urlsafe(32)}\n")
print(f"The secrets are in {path}. Keep a copy with your backups.")
