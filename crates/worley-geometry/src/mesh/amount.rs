use std::str::FromStr;

/// A length on a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Amount {
    /// In the model's own units.
    Units(f64),
    /// In hundredths of its longest side.
    Percent(f64),
}

impl Amount {
    pub(super) fn units(self, size: f64) -> f64 {
        match self {
            Self::Units(units) => units,
            Self::Percent(percent) => percent / 100.0 * size,
        }
    }
}

/// Reads `0.5` or `2%`.
impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let amount = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(Self::Percent),
            None => text.trim().parse().map(Self::Units),
        };
        amount.map_err(|_| {
            "must be in the model's own units, as 0.5, or a share of its size, as 2%".into()
        })
    }
}
