"""Bugs to seed in store.rs, and the step at which each shows."""

def _bug(symbol, tokens, replacement, reason, shows_at, syntax = None):
    source = {"symbol": symbol, "tokens": tokens} | ({"syntax": syntax} if syntax else {})
    return struct(expect = "mismatch:" + shows_at, mutation = {"reason": reason, "replacement": replacement, "source": source})

BUGS = {
    "early_refusal": _bug(
        "Store::commit",
        "next.insert(key, value)",
        "if next.len() == self.capacity && !next.contains_key(&key) { return Err(Full) } else { next.insert(key, value) }",
        "Refuses a commit that fits, if a new key sorts before the deletion that makes room. That takes eight steps.",
        shows_at = "Commit",
        syntax = "call_expression",
    ),
    "kept_writes": _bug(
        "Store::rollback",
        "self.pending.clear();",
        "self.pending.retain(|_, write| write.is_none());",
        "Keeps a transaction's deletions after a rollback. Only later calls can tell.",
        shows_at = "Get",
    ),
    "lost_overwrite": _bug(
        "Store::put",
        "self.pending.insert(key.to_owned(), Some(value));",
        "self.pending.entry(key.to_owned()).or_insert(Some(value));",
        "Drops a second write to a key within one transaction.",
        shows_at = "Get",
    ),
    "off_by_one": _bug(
        "Store::commit",
        "next.len() > self.capacity",
        "next.len() >= self.capacity",
        "Never uses the last slot.",
        shows_at = "Commit",
        syntax = "binary_expression",
    ),
    "stale_read": _bug(
        "Store::get",
        "self.pending.get(key).copied().unwrap_or(self.data.get(key).copied())",
        "self.pending.get(key).copied().flatten().or(self.data.get(key).copied())",
        "Does not see the transaction's own deletions.",
        shows_at = "Get",
        syntax = "call_expression",
    ),
}
