//! Quint's types as Apalache's annotations.

use model_values::quint::{Row, Type};

/// None if Apalache has no such type, and must infer one.
pub fn annotation(of_type: &Type) -> Option<String> {
    Writer::default().of(of_type)
}

/// None too if it has a type variable, which would not be that of the definition around it.
pub fn exact_annotation(of_type: &Type) -> Option<String> {
    let mut writer = Writer::default();
    writer.of(of_type).filter(|_| writer.variables.is_empty())
}

#[derive(Default)]
struct Writer<'a> {
    variables: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn variable(&mut self, name: &'a str) -> String {
        let index = self.variables.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.variables.push(name);
            self.variables.len() - 1
        });
        ('a'..='z').nth(index).map_or_else(|| format!("a{index}"), String::from)
    }

    fn row(&mut self, row: &'a Row, field: fn(&str, String) -> String, separator: &str) -> Option<String> {
        let mut parts: Vec<_> =
            row.fields.iter().map(|(name, of)| Some(field(name, self.of(of)?))).collect::<Option<_>>()?;
        parts.extend(row.rest.as_ref().map(|rest| self.variable(rest)));
        Some(parts.join(separator))
    }

    fn of(&mut self, of_type: &'a Type) -> Option<String> {
        Some(match of_type {
            Type::Bool => "Bool".to_owned(),
            Type::Int => "Int".to_owned(),
            Type::Str | Type::Opaque(_) => "Str".to_owned(),
            Type::Variable(name) => self.variable(name),
            Type::Set(of) => format!("Set({})", self.of(of)?),
            Type::List(of) => format!("Seq({})", self.of(of)?),
            Type::Map(keys, values) => format!("({} -> {})", self.of(keys)?, self.of(values)?),
            Type::Operator(parameters, result) => {
                let parameters: Vec<_> = parameters.iter().map(|each| self.of(each)).collect::<Option<_>>()?;
                format!("(({}) => {})", parameters.join(", "), self.of(result)?)
            }
            // Only these of its items are known. Quint counts them from 0.
            Type::Tuple(Row { rest: Some(_), fields }) => {
                let item = |(name, of): &'a (String, Type)| {
                    Some(format!("{}: {}", name.parse::<usize>().ok()? + 1, self.of(of)?))
                };
                format!("<| {} |>", fields.iter().map(item).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Type::Tuple(row) if row.fields.is_empty() => "UNIT".to_owned(),
            Type::Tuple(row) => {
                let mut items: Vec<_> = row.fields.iter().collect();
                items.sort_by_key(|(name, _)| name.parse::<usize>().ok());
                let items: Vec<_> = items.into_iter().map(|(_, of)| self.of(of)).collect::<Option<_>>()?;
                format!("<<{}>>", items.join(", "))
            }
            Type::Record(row) => format!("{{ {} }}", self.row(row, |name, of| format!("{name}: {of}"), ", ")?),
            Type::Sum(row) => format!("({})", self.row(row, |tag, of| format!("{tag}({of})"), " | ")?),
        })
    }
}
