//! The caveats of bindings and premises.

caveats! {
    /// A comment has `@link` where it makes no link.
    Doubt "stray_link" StrayLink
        => "A comment is no link, because `@link` does not start it.",
        fix "Move `@link` to the start of a comment of its own, or reword the comment.";
}
