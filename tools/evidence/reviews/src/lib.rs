//! Reviews and their decisions, shared by the rules that judge them and the commands that record and report them.

pub mod change;
pub mod decision;
pub mod decision_file;
pub mod review;
