//! All the pictures of a render or a material: its frames, seeds and faces, and their places in a file.

use worley_recipe::Recipe;

use crate::options::{MAX_FRAMES, ORIGIN, SHEET, TILES};
use crate::projection::Chart;
use crate::raster::Channels;
use crate::recent::Recent;
use crate::sheet::Sheet;
use crate::survey::Survey;
use crate::view::{self, View};
use crate::{Content, Edges, Error, Framing, Projection, Region, Shape, Size, atlas};

const FACES: usize = 6;

/// What differs between the cells of a sheet.
#[derive(Clone, Copy, PartialEq)]
enum Cells {
    /// There is only one.
    One,
    /// Seeds, from this one on.
    Seeds(u32),
    Faces,
    Frames,
}

#[derive(Clone)]
pub(crate) struct Pictures {
    pub first: View,
    pub sheet: Sheet,
    cells: Cells,
    /// Of the whole sheet.
    pub size: Size,
    /// The frames that follow each other in time, and not on the sheet.
    pub frames: Option<usize>,
}

impl Pictures {
    /// Checks how the options go together. `size` is that of one picture.
    pub fn new(
        recipe: &Recipe,
        size: &Size,
        tiles: f64,
        frames: Option<usize>,
        framing: Framing,
    ) -> Result<Self, Error> {
        view::check_axes(size)?;
        TILES.check("tiles", tiles)?;
        check_combinations(size, framing)?;
        let mut sides = picture_size(size, framing.projection)?;
        let steps = framing.edges.steps(&sides)?;
        let (cells, pictures, [columns, rows]) = arrange(frames, framing)?;
        let sheet = Sheet { cell: [sides[0], sides[1]], columns, pictures };
        sides[0] *= columns;
        sides[1] *= rows;
        let size = Size::new(&sides).map_err(|error| match error {
            Error::Option { problem, .. } => {
                Error::option("size", format!("with {columns}x{rows} pictures, {problem}"))
            }
            other => other,
        })?;

        let frames = frames.filter(|_| cells != Cells::Frames);
        let most = u64::from(MAX_FRAMES).min(Size::MAX_SAMPLES / size.samples()) as usize;
        if let Some(frames) = frames.filter(|frames| !(1..=most).contains(frames)) {
            let problem = format!("must be from 1 to {most} at this size, not {frames}");
            return Err(Error::option("frames", problem));
        }

        let chart = match framing.projection {
            Projection::Flat => None,
            Projection::Equirect => Some(Chart::Equirect),
            Projection::Cube => Some(Chart::Face(0)),
        };
        let shape = if chart.is_some() { &[1; 3] } else { &steps[..] };
        let (extent, recipe) = (view::extent(recipe, shape), recipe.clone().with_shape(shape));
        let Framing { edges, origin, .. } = framing;
        let first = View { recipe, size: steps, tiles, extent, chart, edges, origin };
        Ok(Self { first, sheet, cells, size, frames })
    }

    pub fn shape(&self, content: Content) -> Shape {
        let is_cube = self.cells == Cells::Faces && self.size[1] == FACES * self.size[0];
        Shape { frames: self.frames, is_cube, is_grainy: true, ..Shape::still(&self.size, content) }
    }

    /// Looks at `outputs` in the first picture.
    pub fn survey<'a>(&'a self, outputs: Vec<&'a worley_recipe::Output>) -> Survey<'a> {
        Survey::new(&self.first, outputs)
    }

    /// What computes so many `channels` over a region of the sheet. It calls `prepare` for each
    /// picture that it meets, and gives the result to `sample` with each part of that picture.
    pub fn sampler<T, P, S>(
        self,
        channels: usize,
        prepare: P,
        sample: S,
    ) -> Result<impl Fn(&Region) -> Result<Channels, Error> + Sync, Error>
    where
        T: Send + Sync,
        P: Fn(View) -> Result<T, Error> + Sync,
        S: Fn(&T, &Region) -> Result<Channels, Error> + Sync,
    {
        // Bands that are computed at the same time may lie in two rows of the sheet.
        let prepared = Recent::new(2 * self.sheet.columns);
        let copies = self.copies()?;
        let in_picture = move |picture: &T, part: &Region| match copies {
            Some(copies) => copies.compose(part, channels, |_, part| sample(picture, part)),
            None => sample(picture, part),
        };
        Ok(move |region: &Region| {
            self.sheet.compose(region, channels, |cell, part| {
                let key = region.frame * self.sheet.pictures + cell;
                let picture = prepared.get(key, || prepare(self.view(cell, region.frame)))?;
                in_picture(&picture, part)
            })
        })
    }

    fn view(&self, cell: usize, frame: usize) -> View {
        let mut view = self.first.clone();
        let (mut frame, mut frames) = (frame, self.frames.unwrap_or(1));
        match self.cells {
            Cells::One => {}
            Cells::Seeds(first) => view.recipe = view.recipe.with_seed(first + cell as u32),
            Cells::Faces => view.chart = Some(Chart::Face(cell)),
            Cells::Frames => (frame, frames) = (cell, self.sheet.pictures),
        }
        let phase = view.recipe.phase() + frame as f32 / frames as f32;
        view.recipe = view.recipe.with_phase(phase - phase.floor());
        view
    }

    /// If a picture with shared edges tiles, its last row and column are copied from its first.
    /// Computed a whole tile farther on, they would be rounded differently.
    fn copies(&self) -> Result<Option<Sheet>, Error> {
        let View { recipe, size, tiles, edges, .. } = &self.first;
        let may_tile = *edges == Edges::Shared && tiles.fract() == 0.0 && !recipe.is_endless();
        let tiles = may_tile && self.survey(recipe.outputs().iter().collect()).seams()?.is_empty();
        Ok(tiles.then_some(Sheet { cell: [size[0], size[1]], columns: 2, pictures: 4 }))
    }
}

fn check_combinations(size: &[usize], framing: Framing) -> Result<(), Error> {
    let Framing { sheet, seeds, projection, edges, origin } = framing;
    sheet.into_iter().flatten().try_for_each(|count| SHEET.check("sheet", count as f64))?;
    origin.into_iter().try_for_each(|pictures| ORIGIN.check("origin", pictures.into()))?;
    let is_sphere = projection != Projection::Flat;
    let for_planes = [("edges", edges != Edges::Inside), ("origin", origin != [0; 2])];
    let for_images =
        [("sheet", sheet.is_some()), ("seeds", seeds.is_some()), ("projection", is_sphere)];
    let given = |(name, is_given): &(&'static str, bool)| is_given.then_some(*name);
    if let (3, Some(name)) = (size.len(), for_images.iter().chain(&for_planes).find_map(given)) {
        Err(Error::option(name, "is for pictures, and this is a volume: give a size of 2 axes"))
    } else if let (true, Some(name)) = (is_sphere, for_planes.iter().find_map(given)) {
        Err(Error::option(name, "is for flat pictures, and has no meaning on a sphere"))
    } else if projection == Projection::Cube && seeds.is_some() {
        Err(Error::option("seeds", "a cube's sheet holds its faces: use the equirect projection"))
    } else {
        Ok(())
    }
}

fn picture_size(size: &Size, projection: Projection) -> Result<Vec<usize>, Error> {
    let mut sides = size.to_vec();
    if projection == Projection::Equirect && size.is_width_alone() {
        sides[1] /= 2;
    }
    match projection {
        Projection::Equirect if sides[0] < 4 || sides[1] < 2 => {
            Err(Error::option("size", "an equirect picture needs at least 4x2 pixels"))
        }
        Projection::Cube if sides[0] != sides[1] => {
            Err(Error::option("size", format!("a cube's faces are square, not {size}")))
        }
        _ => Ok(sides),
    }
}

/// What the sheet holds, how many of them, and in how many columns and rows.
fn arrange(frames: Option<usize>, framing: Framing) -> Result<(Cells, usize, [usize; 2]), Error> {
    let (cells, count, name) = match (framing.seeds, framing.sheet) {
        (Some([first, last]), _) => {
            let more = last.checked_sub(first).filter(|&more| more < MAX_FRAMES);
            let problem = format!("must count upwards, through at most {MAX_FRAMES} seeds");
            let more = more.ok_or_else(|| Error::option("seeds", problem))?;
            (Cells::Seeds(first), more as usize + 1, "seeds")
        }
        _ if framing.projection == Projection::Cube => (Cells::Faces, FACES, "faces"),
        (None, Some([columns, rows])) => {
            (Cells::Frames, frames.unwrap_or(columns * rows), "frames")
        }
        (None, None) => return Ok((Cells::One, 1, [1, 1])),
    };
    if count == 0 {
        return Err(Error::option("frames", "must be 1 or more"));
    }
    let usual = || if cells == Cells::Faces { [1, FACES] } else { atlas::arrangement(count) };
    let [columns, rows] = framing.sheet.unwrap_or_else(usual);
    if count > columns * rows {
        return Err(Error::option("sheet", format!("{columns}x{rows} can't hold {count} {name}")));
    }
    Ok((cells, count, [columns, rows]))
}
