"""The defects to seed in each version of the dispatcher, and the check that is the control for each."""

def _defect(reason, control, **edits):
    return struct(
        control = control,
        mutations = {
            language: {"reason": reason, "replacement": replacement, "source": {"symbol": symbol, "syntax": syntax, "tokens": tokens}}
            for language, (symbol, syntax, tokens, replacement) in edits.items()
        },
    )

_CANCEL = "M:Jobs.Dispatcher.Cancel(System.Int32)"
_CLOSE = "M:Jobs.Dispatcher.Close"

# Each has a reason; a check and its `expect`; and for each language a symbol, a kind of node, its tokens and their replacement.
DEFECTS = {
    "announces_twice": _defect(
        "Every caller of close announces it.",
        {"premises": "premise:one-announcement"},
        csharp = (_CLOSE, "InvocationExpression", "announced.TryEnter()", "announced.TryEnter() || true"),
        rust = ("Dispatcher::close", "unary_expression", "!self.announced.swap(true, Ordering::AcqRel)", "!self.announced.swap(true, Ordering::AcqRel) || self.credits > 0"),
    ),
    "early_refund": _defect(
        "Cancelling a running job returns credits that its worker will return again.",
        {"links": "unbound_write:{alias}::free"},
        csharp = (_CANCEL, "EqualsExpression", "phase == Phase.Running", "phase == Phase.Running && (free += cost) > 0"),
        rust = ("Dispatcher::cancel", "binary_expression", "phase == Phase::Running", "phase == Phase::Running && { state.free += cost; true }"),
    ),
    "leak": _defect(
        "Cancelling a queued job returns one credit, whatever it holds.",
        {"trace": "event:{alias}::withdraw"},
        csharp = (_CANCEL, "LocalDeclarationStatement", "var refund = cost;", "var refund = 1u;"),
        rust = ("Dispatcher::cancel", "let_declaration", "let refund = cost;", "let refund = 1;"),
    ),
    "lost_signal": _defect(
        "Cancelling the last job does not wake the thread that shuts down.",
        {},  # Only the review `signals` notices, by going stale.
        csharp = (_CANCEL, "ExpressionStatement", "Monitor.PulseAll(gate);", ""),
        rust = ("Dispatcher::cancel", "expression_statement", "self.refunded.notify_all();", ""),
    ),
    "overcautious": _defect(
        "Refuses a job that needs just the credits that are left.",
        {"replay": "mismatch:Submit"},
        csharp = ("M:Jobs.Dispatcher.Submit(System.Int32,System.UInt32)", "GreaterThanExpression", "cost > free", "cost >= free"),
        rust = ("Dispatcher::submit", "binary_expression", "cost > state.free", "cost >= state.free"),
    ),
    "overflow": _defect(
        "Rounds the price up by a sum that wraps, so that a huge job is free.",
        {"oracle": "mismatch"},
        csharp = (
            "M:Jobs.Dispatcher.Price(System.UInt32)",
            "AddExpression",
            "(bytes / BytesPerCredit) + (bytes % BytesPerCredit == 0 ? 0u : 1u)",
            "(bytes + BytesPerCredit - 1) / BytesPerCredit",
        ),
        rust = ("price", "call_expression", "bytes.div_ceil(BYTES_PER_CREDIT)", "bytes.wrapping_add(BYTES_PER_CREDIT - 1) / BYTES_PER_CREDIT"),
    ),
    "unlocked_read": _defect(
        "Reads the credits without the lock. Rust does not compile this.",
        {"premises": "premise:credits-are-guarded"},
        csharp = ("M:Jobs.Dispatcher.FreeCredits", "LockStatement", "lock (gate) return free;", "return free;"),
    ),
}
