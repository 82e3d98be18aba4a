"""Keeping a peer's results, which take long."""

import json
from pathlib import Path


def remembered(folder, name, compute):
    path = Path(folder) / f"{name}.json"
    if not path.exists():
        result = compute()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result))
    return json.loads(path.read_text())
