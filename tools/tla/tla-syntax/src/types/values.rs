//! TLA+ has several forms for one value, and Apalache reads only that of its type.

use super::Type;
use model_values::value::Value;

impl Type {
    /// A part that cannot fit is left as it is.
    pub fn give_form_to(&self, value: &mut Value) {
        let pairs: Vec<_> = match (self, &mut *value) {
            (Self::Int, Value::Str(digits)) => {
                *value = Value::integer(digits).unwrap_or_else(|| Value::Str(digits.clone()));
                return;
            }
            (Self::Set(of), Value::Set(items)) => return items.iter_mut().for_each(|item| of.give_form_to(item)),
            (Self::Seq(of), Value::Seq(items) | Value::Tuple(items)) => {
                items.iter_mut().for_each(|item| of.give_form_to(item));
                *value = Value::Seq(std::mem::take(items));
                return;
            }
            (Self::Tuple(types), Value::Seq(items) | Value::Tuple(items)) => {
                types.iter().zip(&mut *items).for_each(|(of, item)| of.give_form_to(item));
                *value = Value::Tuple(std::mem::take(items));
                return;
            }
            (Self::Record(row) | Self::OldRecord(row), Value::Record(fields)) => {
                let typed = fields.iter_mut().filter_map(|(name, field)| Some((row.get(name)?, field)));
                return typed.for_each(|(of, field)| of.give_form_to(field));
            }
            (Self::Variant(row), Value::Record(fields)) => {
                if let [(_, Value::Str(tag)), (_, payload)] = &mut fields[..] {
                    row.get(tag).iter().for_each(|of| of.give_form_to(payload));
                }
                return;
            }
            (Self::Function(..), Value::Map(pairs)) => std::mem::take(pairs),
            (Self::Function(..), Value::Record(fields)) => {
                fields.drain(..).map(|(key, to)| (Value::Str(key), to)).collect()
            }
            (Self::Function(..), Value::Seq(items)) => (1..).map(Value::Int).zip(items.drain(..)).collect(),
            _ => return,
        };
        *value = Value::Map(pairs);
        if let (Self::Function(from, to), Value::Map(pairs)) = (self, value) {
            for (key, image) in pairs {
                from.give_form_to(key);
                to.give_form_to(image);
            }
        }
    }
}
