//! Numbered lines of a file.

use serde::Serialize;
use source_index::Syntax;

#[derive(Clone, Serialize)]
pub struct Excerpt {
    pub path: String,
    pub first_line: u32,
    pub lines: Vec<String>,
    /// The first and the last of the lines that matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marked: Option<(u32, u32)>,
    /// How many lines were cut from its end.
    pub omitted_lines: usize,
}

impl Excerpt {
    pub fn new(path: &str, text: &str, (first, last): (u32, u32)) -> Self {
        let first_line = first.max(1);
        let lines = text.lines().take(last as usize).skip(first_line as usize - 1).map(str::to_owned).collect();
        Self { path: path.to_owned(), first_line, lines, marked: None, omitted_lines: 0 }
    }

    pub fn of(syntax: Syntax<'_>) -> Self {
        Self::new(&syntax.file.path, &syntax.file.text, syntax.lines())
    }

    pub fn at_most(mut self, lines: usize) -> Self {
        self.omitted_lines = self.lines.len().saturating_sub(lines);
        self.lines.truncate(lines);
        self
    }

    pub fn render(&self) -> String {
        let is_marked = |number| self.marked.is_some_and(|(first, last)| (first..=last).contains(&number));
        let line = |(text, number): (&String, u32)| {
            format!("{}\n", format!("{}{number:>5} | {text}", if is_marked(number) { '>' } else { ' ' }).trim_end())
        };
        let text: String = self.lines.iter().zip(self.first_line..).map(line).collect();
        if self.omitted_lines == 0 { text } else { format!("{text}       | ... {} more\n", self.omitted_lines) }
    }
}
