//! The helper of e2e/benchmarks/bindings.py.
//!
//! `parse FILE...` only parses, which is the baseline. `sample INDEX COUNT` prints selectors from all over an index.
//! `writes FILE...` prints each change that is found to each field. `refused FILE...` prints the files that the
//! parser alone refuses. `linkable FILE...` counts what a link can select.

use anyhow::{Context, Result, bail};
use link_table::Language;
use link_table::annotation::Selector;
use source_index::changes::Changes;
use source_index::{SourceSet, Sources};

fn spread<T>(all: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = (all.len() / count).max(1);
    all.into_iter().step_by(step)
}

/// A tenth are fields, and the rest statements.
fn sample(set: SourceSet, count: usize) -> Vec<Selector> {
    let sets = [set];
    let sources = Sources::new(&sets);
    let resolves = |selector: &Selector| sources.select(selector).is_ok();
    let fields = spread(sources.symbols().filter(|each| each.kind().is_state()).collect(), count / 5);
    let fields = fields.filter_map(|each| sources.selector_for(each, &Selector::default())).filter(resolves);
    let statements = sources.nodes().filter(|each| each.node().is_statement && each.bytes().len() < 200).collect();
    let statements = spread(statements, count * 5 / 4).filter_map(|each| sources.selector_for_node(each, false));
    fields.take(count / 10).chain(statements.filter(resolves)).take(count).collect()
}

fn print_linkable(set: SourceSet) {
    let sets = [set];
    let sources = Sources::new(&sets);
    let is_linkable = |symbol| {
        sources.selector_for(symbol, &Selector::default()).is_some_and(|selector| sources.select(&selector).is_ok())
    };
    let partial = || sources.files.iter().filter(|file| !file.unparsed.is_empty());
    println!("files indexed: {}", sources.files.len());
    println!("  with unparsed parts: {}", partial().count());
    println!(
        "  with unparsed parts and nothing to link: {}",
        partial().filter(|file| !file.symbols().any(is_linkable)).count()
    );
    let bytes: usize = sources.unparsed_parts().map(|part| part.bytes.len()).sum();
    let all_bytes: usize = sources.files.iter().map(|file| file.text.len()).sum();
    println!("unparsed parts: {}, with {bytes} of {all_bytes} bytes", sources.unparsed_parts().count());
    println!("linkable symbols: {}", sources.symbols().filter(|symbol| is_linkable(*symbol)).count());
}

fn index<'a>(paths: impl IntoIterator<Item = &'a String>) -> SourceSet {
    let mut indexer = source_syntax::Indexer::default();
    let files = paths.into_iter().filter_map(|path| {
        indexer.index(Language::of_path(path)?, path, system::files::read_source(path.as_ref(), path).ok()?).ok()
    });
    SourceSet::new(files.collect(), Vec::new())
}

fn parse(path: &str) -> Result<()> {
    let text = system::files::read_source(path.as_ref(), path)?;
    source_syntax::parse(Language::of_path(path).context("unknown language")?, path, &text)?;
    Ok(())
}

fn print_changes(paths: &[String]) {
    let sets = [index(paths)];
    let sources = Sources::new(&sets);
    let changes = Changes::new(&sources);
    for field in sources.symbols().filter(|each| each.kind().is_state()) {
        let declared = field.declaration.value_type.as_deref().unwrap_or_default();
        println!("{} {declared:?} {}", field.id(), field.syntax().location());
        changes.of(field).iter().for_each(|each| println!("\t{}\t{:?}", each.path[0].location(), each.effect));
    }
}

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [verb, paths @ ..] if verb == "parse" => paths.iter().try_for_each(|path| parse(path))?,
        [verb, paths @ ..] if verb == "refused" => {
            paths.iter().filter(|path| parse(path).is_err()).for_each(|path| println!("{path}"));
        }
        [verb, index, count] if verb == "sample" => {
            println!("{}", serde_json::to_string(&sample(SourceSet::read(index.as_ref())?, count.parse()?))?);
        }
        [verb, paths @ ..] if verb == "writes" => print_changes(paths),
        [verb, paths @ ..] if verb == "linkable" => {
            println!("Of {} files, with only those that parse whole:", paths.len());
            print_linkable(index(paths.iter().filter(|path| parse(path).is_ok())));
            println!("With all:");
            print_linkable(index(paths));
        }
        _ => bail!("usage: (parse | refused | writes | linkable) FILE... | sample INDEX COUNT"),
    }
    Ok(())
}
