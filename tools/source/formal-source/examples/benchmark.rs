//! The helper of e2e/benchmarks/bindings.py.
//!
//! `parse FILE...` only parses, which is the baseline. `sample INDEX COUNT` prints selectors from all over an index.
//! `writes FILE...` prints each change that is found to each field.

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

fn print_changes(paths: &[String]) {
    let mut indexer = source_syntax::Indexer::default();
    let files = paths.iter().filter_map(|path| {
        indexer.index(Language::of_path(path)?, path, system::files::read_source(path.as_ref(), path).ok()?).ok()
    });
    let sets = [SourceSet::new(files.collect(), Vec::new())];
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
        [verb, paths @ ..] if verb == "parse" => {
            for path in paths {
                let text = system::files::read_source(path.as_ref(), path)?;
                source_syntax::parse(Language::of_path(path).context("unknown language")?, path, &text)?;
            }
        }
        [verb, index, count] if verb == "sample" => {
            println!("{}", serde_json::to_string(&sample(SourceSet::read(index.as_ref())?, count.parse()?))?);
        }
        [verb, paths @ ..] if verb == "writes" => print_changes(paths),
        _ => bail!("usage: parse FILE... | writes FILE... | sample INDEX COUNT"),
    }
    Ok(())
}
