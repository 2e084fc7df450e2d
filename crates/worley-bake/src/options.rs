//! The options of a bake, described once for the command, Python and JavaScript.
//!
//! A new option is a field of its struct and a row of that struct's table here.

use std::fmt;
use std::str::FromStr;

use crate::{Encoding, Error, Material, Render, Size, Target};

/// A struct whose fields can be listed, and set by name from text.
///
/// ```
/// use worley_bake::{Options, Render};
/// use worley_recipe::Recipe;
///
/// let mut render = Render::new(Recipe::look("mud")?);
/// render.set("size", "640x360")?;
/// assert!(render.set("antialias", "99").is_err());
/// assert!(Render::OPTIONS.iter().any(|option| option.name == "tiles"));
/// # Ok::<(), worley_bake::Error>(())
/// ```
pub trait Options: Sized + 'static {
    /// Each option, in the order in which to list them.
    const OPTIONS: &'static [OptionInfo<Self>];

    /// Sets an option from text, as a user would type it.
    fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let option = Self::OPTIONS.iter().find(|option| option.name == name);
        let option = option.ok_or_else(|| Error::UnknownOption(name.into()))?;
        option.check(text)?;
        (option.assign)(self, text).ok_or_else(|| option.kind.refusal(option.name, text))
    }
}

/// One option of a `T`.
pub struct OptionInfo<T> {
    /// As on the command line, but without the dashes.
    pub name: &'static str,
    /// What it takes.
    pub kind: OptionKind,
    /// What it does, in a phrase with no full stop.
    pub help: &'static str,
    /// Its default, as a value or in words.
    pub default: &'static str,
    /// Gives `None` if the field can't hold the text's value.
    assign: fn(&mut T, &str) -> Option<()>,
}

/// What an option takes. Its `Display` completes "must be …".
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionKind {
    /// A whole number from the first to the second.
    Whole(u32, u32),
    /// A number from the first to the second.
    Number(f64, f64),
    /// One of these numbers.
    Among(&'static [u32]),
    /// One of these names, in either case.
    Choice(&'static [&'static str]),
    /// A [`Size`].
    Size,
    /// The name of one of the recipe's outputs.
    Output,
}

pub(crate) const ANTIALIAS: OptionKind = OptionKind::Whole(1, 8);
pub(crate) const TILES: OptionKind = OptionKind::Number(0.001, 64.0);
pub(crate) const FPS: OptionKind = OptionKind::Whole(1, u16::MAX as u32);
pub(crate) const MATERIAL_BITS: OptionKind = OptionKind::Among(&[8, 16]);
pub(crate) const MAX_FRAMES: u32 = 10_000;

const ANTIALIAS_HELP: &str = "Samples along each axis of a pixel; 1 samples only its centre";

impl Options for Render {
    const OPTIONS: &'static [OptionInfo<Self>] = &[
        OptionInfo {
            name: "size",
            kind: OptionKind::Size,
            help: "Pixels along each axis, x first: one number for a square, or three for a volume",
            default: "1024, or the recipe's own volume",
            assign: |render, text| read(text).map(|size| render.size = size),
        },
        OptionInfo {
            name: "output",
            kind: OptionKind::Output,
            help: "One output as it is, such as height",
            default: "color, lit if the recipe asks for that",
            assign: |render, text| read(text).map(|name| render.output = Some(name)),
        },
        OptionInfo {
            name: "frames",
            kind: OptionKind::Whole(1, MAX_FRAMES),
            help: "Frames of one loop, from the recipe's phase",
            default: "a still",
            assign: |render, text| read(text).map(|count| render.frames = Some(count)),
        },
        OptionInfo {
            name: "antialias",
            kind: ANTIALIAS,
            help: ANTIALIAS_HELP,
            default: "2 to 4, and 1 in a volume",
            assign: |render, text| read(text).map(|side| render.antialias = Some(side)),
        },
        OptionInfo {
            name: "tiles",
            kind: TILES,
            help: "Copies of the tile across the picture: 2 shows the seams, and 0.25 is a close-up",
            default: "1",
            assign: |render, text| read(text).map(|tiles| render.tiles = tiles),
        },
    ];
}

impl Options for Encoding {
    const OPTIONS: &'static [OptionInfo<Self>] = &[
        OptionInfo {
            name: "bits",
            kind: OptionKind::Among(&[8, 16, 32]),
            help: "Bits per channel; 32 are floats",
            default: "16 for a grey PNG, else 8 where the format has it",
            assign: |encoding, text| read(text).map(|bits| encoding.bits = Some(bits)),
        },
        OptionInfo {
            name: "fps",
            kind: FPS,
            help: "Frames per second; a GIF has at most 50",
            default: "25",
            assign: |encoding, text| read(text).map(|fps| encoding.fps = fps),
        },
    ];
}

impl Options for Material {
    const OPTIONS: &'static [OptionInfo<Self>] = &[
        OptionInfo {
            name: "for",
            kind: OptionKind::Choice(&Target::NAMES),
            help: "The program that will use the material",
            default: "blender",
            assign: |material, text| read(text).map(|target| material.target = target),
        },
        OptionInfo {
            name: "size",
            kind: OptionKind::Size,
            help: "Pixels across and down, or one number for a square",
            default: "2048",
            assign: |material, text| read(text).map(|size| material.size = size),
        },
        OptionInfo {
            name: "bits",
            kind: MATERIAL_BITS,
            help: "Bits per channel; the height always has 16 or more",
            default: "8",
            assign: |material, text| read(text).map(|bits| material.bits = bits),
        },
        OptionInfo {
            name: "antialias",
            kind: ANTIALIAS,
            help: ANTIALIAS_HELP,
            default: "2 to 4",
            assign: |material, text| read(text).map(|side| material.antialias = Some(side)),
        },
    ];
}

fn read<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

impl<T> OptionInfo<T> {
    /// Refuses text that is wrong whatever the recipe and the other options are.
    pub fn check(&self, text: &str) -> Result<(), Error> {
        match self.kind {
            OptionKind::Size => text.parse::<Size>().map(drop),
            OptionKind::Output => Ok(()),
            OptionKind::Choice(names)
                if names.iter().any(|name| name.eq_ignore_ascii_case(text)) =>
            {
                Ok(())
            }
            kind => kind.check(self.name, read(text).ok_or_else(|| kind.refusal(self.name, text))?),
        }
    }

    /// Its help, followed by its range if it is a number.
    pub fn summary(&self) -> String {
        match self.kind {
            OptionKind::Whole(min, max) => format!("{} ({min} to {max})", self.help),
            OptionKind::Number(min, max) => format!("{} ({min} to {max})", self.help),
            OptionKind::Among(_) => format!("{} ({})", self.help, self.kind),
            _ => self.help.into(),
        }
    }
}

impl OptionKind {
    /// Refuses a `number` that the option `name`, of this kind, can't take.
    pub(crate) fn check(self, name: &'static str, number: f64) -> Result<(), Error> {
        let is_valid = match self {
            Self::Whole(min, max) => {
                number.fract() == 0.0 && (min.into()..=max.into()).contains(&number)
            }
            Self::Number(min, max) => (min..=max).contains(&number),
            Self::Among(numbers) => numbers.iter().any(|&known| f64::from(known) == number),
            Self::Choice(_) | Self::Size | Self::Output => false,
        };
        if is_valid { Ok(()) } else { Err(self.refusal(name, number)) }
    }

    fn refusal(self, name: &'static str, given: impl fmt::Display) -> Error {
        Error::option(name, format!("must be {self}, not `{given}`"))
    }
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Number(min, max) => write!(f, "a number from {min} to {max}"),
            Self::Among(numbers) => {
                f.write_str(&numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(" or "))
            }
            Self::Choice(names) => write!(f, "one of {}", names.join(", ")),
            Self::Size => f.write_str("one number, or one for each axis"),
            Self::Output => f.write_str("an output's name"),
        }
    }
}
