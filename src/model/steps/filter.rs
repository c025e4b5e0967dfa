//! A condition on one step: `weight > 0.1`, or words that it has.

use quarterstep_sim::explain::{Reading, Step};

const SIGNS: [&str; 7] = ["<=", ">=", "==", "!=", "<", ">", "="];

#[derive(Clone, Debug)]
pub enum Filter {
    Words(String),
    /// A value's name, a sign and a number. A vector is compared by its length.
    Comparison(String, &'static str, f64),
}

impl Filter {
    pub fn parse(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let comparison = |sign: &'static str| {
            let (name, number) = text.split_once(sign)?;
            Some(Self::Comparison(name.trim().to_owned(), sign, number.trim().parse().ok()?))
        };
        SIGNS.into_iter().find_map(comparison).unwrap_or_else(|| Self::Words(text.clone()))
    }

    /// A step's value as one number.
    pub fn number_of(step: &Step, name: &str) -> Option<f64> {
        match step.values.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?.1 {
            Reading::Number(number, _) => Some(number),
            Reading::Vector(vector) => Some(vector.length()),
            _ => None,
        }
    }

    pub fn admits(&self, step: &Step) -> bool {
        match self {
            Self::Words(words) => {
                let mut text = format!("{} {}", step.label, step.summary);
                for (_, reading) in &step.values {
                    if let Reading::Text(own) = reading {
                        text = text + " " + own;
                    }
                }
                let text = text.to_lowercase();
                words.split_whitespace().all(|word| text.contains(word))
            }
            Self::Comparison(name, sign, bound) => {
                Self::number_of(step, name).is_some_and(|value| {
                    // Values are computed in `f32`, in which 0.1 is not quite what is typed.
                    let [value, bound] = [value as f32, *bound as f32];
                    match *sign {
                        "<" => value < bound,
                        ">" => value > bound,
                        "<=" => value <= bound,
                        ">=" => value >= bound,
                        "!=" => value != bound,
                        _ => value == bound,
                    }
                })
            }
        }
    }
}
