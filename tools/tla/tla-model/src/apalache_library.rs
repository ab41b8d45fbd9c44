//! Stand-ins for the modules that come with Apalache, so that one library serves both checkers.

pub fn text_of(module: &str) -> Option<&'static str> {
    match module {
        "Apalache" => Some(include_str!("apalache_library/Apalache.tla")),
        "Option" => Some(include_str!("apalache_library/Option.tla")),
        "Variants" => Some(include_str!("apalache_library/Variants.tla")),
        _ => None,
    }
}
