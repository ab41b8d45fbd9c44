//! The caveats of trace checks.

caveats! {
    /// A log has a field that may hold arguments or state, and that the check does not read.
    Doubt "unread_field" UnreadField { field: String }
        => "The log has the field `{field}`, which is not read, so the search was free to make up its values.",
        fix "Name the field that holds the arguments or the state.";
}
