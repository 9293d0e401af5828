"""A small AgentPM memory provider: documents and collections in SQLite. Standard library only."""

import hashlib
import json
import sqlite3
import sys
import uuid

# The host routes nothing here that needs more than this.
DESCRIPTOR = {
    "space_models": ["document", "collection"],
    "retrieval_modes": ["key", "chronological"],
    "retention_actions": [],
    "constraints": [],
    "capacity": False,
    "durable_trigger_state": False,
    "atomic_batches": False,
}
ECHOED = ("package", "package_version", "space", "mode", "operation")

database = sqlite3.connect(sys.argv[1] if len(sys.argv) > 1 else "python-memory.sqlite3")
database.execute("CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, shelf TEXT, json TEXT)")
database.execute("CREATE INDEX IF NOT EXISTS records_by_shelf ON records (shelf)")


class Refusal(Exception):
    """A code and a message."""


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def shelf_of(request):
    return canonical([request[field] for field in ("package", "package_version", "space", "scope")])


def active(request, record_id=None, record_type=None):
    rows = database.execute("SELECT json FROM records WHERE shelf = ?", [shelf_of(request)])
    records = [
        record
        for record in (json.loads(text) for (text,) in rows)
        if not record["archived_at"]
        and record_id in (None, record["id"])
        and record_type in (None, record["record_type"])
    ]
    return sorted(records, key=lambda record: (record["created_at"], record["id"]))


def read(request):
    if request["mode"] == "key":
        return {"records": active(request, record_id=request.get("record_id"))[:1]}
    if request["mode"] == "chronological":
        records = active(request, record_type=request.get("record_type"))
        return {"records": records[: request.get("limit")]}
    raise Refusal("unsupported", f"This provider does not read by {request['mode']}.")


def count(request):
    return {"count": len(active(request, record_type=request.get("record_type")))}


def target_of(request):
    """The record that a write changes, or None if it makes a new one."""
    operation, record_id = request["operation"], request.get("record_id")
    is_document = request["space_model"] == "document"
    if operation in ("create", "upsert"):
        current = active(request) if is_document else []
        if record_id is not None:
            raise Refusal("constraint_violation", "The provider chooses ids. Give none.")
        if current and operation == "create":
            raise Refusal("constraint_violation", "The document exists. Upsert it.")
        return current[0] if current else None
    found = active(request, record_id=record_id) if record_id else []
    if not found:
        raise Refusal("not_found", f"There is no active record {record_id}.")
    changes_type = operation == "update" and found[0]["record_type"] != request["record_type"]
    if changes_type and not is_document:
        raise Refusal("constraint_violation", "Only a document may change its type.")
    return found[0]


def new_record(request, now):
    scope_json = canonical(request["scope"])
    return {
        **{field: request[field] for field in ("package", "package_version", "space", "space_model")},
        "id": f"mem-{uuid.uuid4().hex}",
        "scope_json": scope_json,
        "scope_hash": "sha256:" + hashlib.sha256(scope_json.encode()).hexdigest(),
        "created_at": now,
        "expires_at": None,
        "archived_at": None,
        "ordinal": None,
    }


def write(request):
    now = request["now"]
    record = target_of(request) or new_record(request, now)
    if request["operation"] == "delete":
        database.execute("DELETE FROM records WHERE id = ?", [record["id"]])
        return {"record_id": record["id"]}
    if request["operation"] == "archive":
        record["archived_at"] = now
    else:
        for field in ("record_type", "schema_version", "content", "provenance"):
            record[field] = request[field]
    record["updated_at"] = now
    row = [record["id"], shelf_of(request), json.dumps(record)]
    database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)
    return {"record_id": record["id"], "record": record}


METHODS = {"read": read, "write": write, "count": count}


def initialize(payload):
    bound = {(space["package"], space["package_version"]) for space in payload.get("spaces", [])}
    packages = [{"package": name, "version": version, "ready": True} for name, version in bound]
    return {
        "ready": True,
        "registry_id": payload["registry_id"],
        "capabilities": {**DESCRIPTOR, "descriptor": DESCRIPTOR, "packages": packages},
    }


def answer(method, request):
    """A refusal is a result too: a host kills a provider that sends an error frame."""
    echo = {field: request[field] for field in ECHOED if field in request}
    try:
        if method not in METHODS:
            raise Refusal("unsupported", f"This provider has no method {method}.")
        # Commits before the answer is sent, because the host may kill this process at any time.
        with database:
            database.execute("BEGIN IMMEDIATE")
            return {"ok": True, **echo, **METHODS[method](request)}
    except Refusal as refusal:
        code, message = refusal.args
    except sqlite3.Error as error:
        code, message = "memory_runtime_failed", str(error)
    return {"ok": False, **echo, "count": 0, "error": {"code": code, "message": message}}


for line in sys.stdin.buffer:
    frame = json.loads(line)
    reply = {"protocol": "agentpm-service", "version": 1, "service": "memory", "id": frame["id"]}
    if frame["kind"] == "initialize":
        reply.update(kind="initialized", result=initialize(frame["payload"]))
    else:
        reply.update(kind="response", result=answer(frame["method"], frame["payload"]["request"]))
    print(json.dumps(reply), flush=True)
