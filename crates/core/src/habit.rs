//! What training may change of a kind: how it targets and moves, and never its numbers.

use serde_json::Value;

/// A kind, and all that it can be taught.
#[derive(Clone, Debug, PartialEq)]
pub struct Trainee {
    /// Its key under `kinds`. Training raises the metric `worth.KIND`.
    pub kind: String,
    /// There are none if it has no choice to make in a battle, as a mine has none.
    pub habits: Vec<Habit>,
}

/// One field of a kind, and the values that training tries in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Habit {
    pub field: &'static str,
    /// All but what the kind does now.
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub value: Value,
    /// The words that follow "It should", such as `attack the weakest enemy in range`.
    pub advice: String,
}

impl Habit {
    /// Each of `choices` is a value with its advice. The one that equals `present` is left out.
    pub fn new<T: PartialEq + Into<Value>>(
        field: &'static str,
        present: &T,
        choices: impl IntoIterator<Item = (T, impl Into<String>)>,
    ) -> Self {
        let others = choices.into_iter().filter(|(value, _)| value != present);
        let alternatives = others.map(|(value, advice)| Alternative { value: value.into(), advice: advice.into() });
        Self { field, alternatives: alternatives.collect() }
    }

    /// A field that is true or false, with the advice to turn it on and the advice to turn it off.
    pub fn switch(field: &'static str, is_on: bool, start: &str, stop: &str) -> Self {
        Self::new(field, &is_on, [(true, start), (false, stop)])
    }
}
