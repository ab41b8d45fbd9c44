//! Source code as one syntax tree for every language.
