//! One value type and one trace format, for every checker.

pub mod itf;
pub mod quint;
pub mod trace;
pub mod value;
