//! The options of a bake, described once for the command, Python and JavaScript.
//!
//! A new option is a field of its struct and a row of that struct's table here.

use std::fmt;
use std::str::FromStr;

use crate::{Edges, Encoding, Error, Framing, Material, Projection, Render, Size, Target};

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
    /// Two whole numbers, as in `4x4`, `0..15` or `1,-2`.
    Pair {
        /// What stands between them.
        separator: &'static str,
        /// The least that each may be.
        min: i64,
        /// The most that each may be.
        max: i64,
    },
}

pub(crate) const ANTIALIAS: OptionKind = OptionKind::Whole(1, 8);
pub(crate) const TILES: OptionKind = OptionKind::Number(0.001, 64.0);
pub(crate) const FPS: OptionKind = OptionKind::Whole(1, u16::MAX as u32);
pub(crate) const MATERIAL_BITS: OptionKind = OptionKind::Among(&[8, 16]);
pub(crate) const SHEET: OptionKind = OptionKind::Pair { separator: "x", min: 1, max: 100 };
const SEEDS: OptionKind = OptionKind::Pair { separator: "..", min: 0, max: u32::MAX as i64 };
pub(crate) const ORIGIN: OptionKind = OptionKind::Pair { separator: ",", min: -1000, max: 1000 };
pub(crate) const MAX_FRAMES: u32 = 10_000;

const ANTIALIAS_HELP: &str = "Samples along each axis of a pixel; 1 samples only its centre";

/// The rows that the tables of a render and of a material share.
trait Framed: Sized {
    fn framing(&mut self) -> &mut Framing;

    const SHEET: OptionInfo<Self> = OptionInfo {
        name: "sheet",
        kind: SHEET,
        help: "Columns and rows of pictures in one file, as in 4x4: the seeds, or else a cube's \
               faces, or else the frames of a loop",
        default: "nearly square for seeds, and 1x6 for a cube",
        assign: |bake, text| SHEET.pair(text).map(|sheet| bake.framing().sheet = Some(sheet)),
    };
    const SEEDS: OptionInfo<Self> = OptionInfo {
        name: "seeds",
        kind: SEEDS,
        help: "The first and the last seed of a contact sheet, as in 0..15",
        default: "one seed",
        assign: |bake, text| SEEDS.pair(text).map(|seeds| bake.framing().seeds = Some(seeds)),
    };
    const PROJECTION: OptionInfo<Self> = OptionInfo {
        name: "projection",
        kind: OptionKind::Choice(&Projection::NAMES),
        help: "A sphere in place of the plane, for a planet or a sky. One number of `size` is then \
               the width of an equirect picture, or of a cube's face",
        default: "flat",
        assign: |bake, text| read(text).map(|projection| bake.framing().projection = projection),
    };
    const EDGES: OptionInfo<Self> = OptionInfo {
        name: "edges",
        kind: OptionKind::Choice(&Edges::NAMES),
        help: Edges::HELP,
        default: "inside",
        assign: |bake, text| read(text).map(|edges| bake.framing().edges = edges),
    };
    const ORIGIN: OptionInfo<Self> = OptionInfo {
        name: "origin",
        kind: ORIGIN,
        help: "Which chunk of an endless recipe, in whole pictures to the right and down",
        default: "0,0",
        assign: |bake, text| ORIGIN.pair(text).map(|origin| bake.framing().origin = origin),
    };
}

impl Framed for Render {
    fn framing(&mut self) -> &mut Framing {
        &mut self.framing
    }
}

impl Framed for Material {
    fn framing(&mut self) -> &mut Framing {
        &mut self.framing
    }
}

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
            default: "as each pixel needs, and 1 in a volume",
            assign: |render, text| read(text).map(|side| render.antialias = Some(side)),
        },
        OptionInfo {
            name: "tiles",
            kind: TILES,
            help: "Copies of the tile across the picture: 2 shows the seams, and 0.25 is a close-up",
            default: "1",
            assign: |render, text| read(text).map(|tiles| render.tiles = tiles),
        },
        Self::SHEET,
        Self::SEEDS,
        Self::PROJECTION,
        Self::EDGES,
        Self::ORIGIN,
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
            default: "as each pixel needs",
            assign: |material, text| read(text).map(|side| material.antialias = Some(side)),
        },
        OptionInfo {
            name: "frames",
            kind: OptionKind::Whole(1, MAX_FRAMES),
            help: "Frames of one loop, from the recipe's phase: numbered files, or one `sheet` a map",
            default: "a still",
            assign: |material, text| read(text).map(|count| material.frames = Some(count)),
        },
        Self::SHEET,
        Self::SEEDS,
        Self::PROJECTION,
        Self::EDGES,
        Self::ORIGIN,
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
            kind @ OptionKind::Pair { .. } => {
                kind.pair::<i64>(text).map(drop).ok_or_else(|| kind.refusal(self.name, text))
            }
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
            Self::Pair { min, max, .. } => (min as f64..=max as f64).contains(&number),
            Self::Choice(_) | Self::Size | Self::Output => false,
        };
        if is_valid { Ok(()) } else { Err(self.refusal(name, number)) }
    }

    /// The numbers in `text`, if this is a [`Pair`](Self::Pair) and they are within its range.
    fn pair<T: TryFrom<i64>>(self, text: &str) -> Option<[T; 2]> {
        let Self::Pair { separator, min, max } = self else { return None };
        let text = text.replace(['X', '×'], "x");
        let number = |part: &str| {
            read::<i64>(part.trim()).filter(|number| (min..=max).contains(number))?.try_into().ok()
        };
        let (first, second) = text.split_once(separator)?;
        Some([number(first)?, number(second)?])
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
            Self::Pair { separator, min, max } => {
                write!(f, "two whole numbers from {min} to {max}, with `{separator}` between them")
            }
            Self::Output => f.write_str("an output's name"),
        }
    }
}
