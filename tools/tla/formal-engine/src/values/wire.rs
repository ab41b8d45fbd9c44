//! Values as lists of numbers, for `Wire.java`: a kind, then what that kind has.

use super::word::MAX_TOKEN;
use super::{Failure, Kind, Value, Values};

pub const INTEGER: i32 = 0;
pub const BOOLEAN: i32 = 1;
/// Then its token.
pub const TEXT: i32 = 2;
/// Then its token, and the letter of its type.
pub const MODEL_VALUE: i32 = 3;
/// Then its size, and each element.
pub const SET: i32 = 4;
/// Then its size, and each key with its value.
pub const FUNCTION: i32 = 5;

impl Values<'_> {
    pub fn decode(&mut self, numbers: &[i32]) -> Value {
        let mut numbers = numbers.iter().copied();
        let value = self.read(&mut numbers).filter(|_| numbers.next().is_none());
        value.unwrap_or_else(|| self.fail(Failure::Unsupported("a value that TLC wrote in an unknown form")))
    }

    fn read(&mut self, numbers: &mut impl Iterator<Item = i32>) -> Option<Value> {
        let (kind, number) = (numbers.next()?, numbers.next()?);
        let token = u32::try_from(number).ok().filter(|token| *token <= MAX_TOKEN);
        Some(match kind {
            INTEGER => self.integer(number.into()),
            BOOLEAN => Value::of(number == 1),
            TEXT => Value::text(token?),
            MODEL_VALUE => Value::model_value(token?, numbers.next()? as u32),
            SET => {
                let mut items = (0..number).map(|_| self.read(numbers)).collect::<Option<Vec<_>>>()?;
                self.set(&mut items)
            }
            FUNCTION => {
                let pairs = (0..number).map(|_| Some((self.read(numbers)?, self.read(numbers)?)));
                let pairs = pairs.collect::<Option<_>>()?;
                self.function_of_pairs(pairs)
            }
            _ => return None,
        })
    }

    pub fn encode(&self, value: Value, numbers: &mut Vec<i32>) {
        match value.kind() {
            Kind::Integer => numbers.extend([INTEGER, self.number(value) as i32]),
            Kind::Boolean => numbers.extend([BOOLEAN, (value == Value::TRUE).into()]),
            Kind::Text => numbers.extend([TEXT, value.token() as i32]),
            Kind::ModelValue => numbers.extend([MODEL_VALUE, value.token() as i32, value.letter() as i32]),
            Kind::Set => {
                numbers.extend([SET, self.elements(value).len() as i32]);
                self.elements(value).iter().for_each(|item| self.encode(*item, numbers));
            }
            Kind::Function => {
                let (domain, items) = self.parts(value);
                numbers.extend([FUNCTION, items.len() as i32]);
                let pairs = self.elements(domain).iter().zip(items);
                pairs.flat_map(|(key, item)| [key, item]).for_each(|each| self.encode(*each, numbers));
            }
        }
    }
}
