//! Compiled outputs, evaluated on grids and at points.

use super::engine::Reading;
use super::lower::{Inputs, Lowering};
use super::machine::{Block, Machine, on_lines};
use super::points::{AtPoints, BLOCK};
use super::tape::{Position, Step, Tape};
use crate::program::Program;
use crate::{Error, Output, Parts};
use worley::{Grid, MAX_COORDINATE};

/// Some of a recipe's outputs, compiled for its present inputs. Threads can share one.
///
/// Each fill takes one buffer per output, in the order asked for, with channels interleaved. A
/// position gives the same bits on every CPU, in any grid and among any points. NaN is written as 0.
#[derive(Debug)]
pub struct Sampler {
    dimensions: usize,
    on_points: AtPoints,
    on_grids: Tape,
    /// Gives the `lines` of `on_grids`.
    lines: Tape,
}

impl Sampler {
    pub(crate) fn new(
        program: &Program,
        inputs: &Inputs,
        outputs: &[&Output],
        dimensions: usize,
    ) -> Result<Self, Error> {
        check_dimensions(dimensions)?;
        let mut lowering = Lowering::new(inputs.clone(), dimensions);
        let (outputs, graph) = (lowering.outputs(program, outputs), &lowering.graph);
        let (on_points, on_grids) =
            (AtPoints::new(graph, &outputs)?, Tape::new(graph, &outputs.concat(), true)?);
        let lines = Tape::new(graph, &on_grids.lines, false)?;
        Ok(Self { dimensions, on_points, on_grids, lines })
    }

    fn check(&self, dimensions: usize) -> Result<(), Error> {
        match self.dimensions {
            own if own == dimensions => Ok(()),
            own => Err(Error::Shape(format!(
                "the sampler is {own}D, but the samples are {dimensions}D"
            ))),
        }
    }

    /// Evaluates the outputs at points, given in tiles. Points that lie close together are fastest.
    pub fn fill_points<const D: usize>(
        &self,
        points: &[[f32; D]],
        outputs: &mut [&mut [f32]],
    ) -> Result<(), Error> {
        self.check(D)?;
        self.on_points.fill(points, outputs)
    }

    /// Evaluates the outputs on a grid, given in tiles, with x fastest. See [`tile`](crate::tile).
    pub fn fill(&self, grid: &Grid, outputs: &mut [&mut [f32]]) -> Result<(), Error> {
        self.check(grid.dimensions())?;
        self.on_points.check(grid.len(), outputs)?;
        if grid.is_empty() {
            return Ok(());
        }
        let size = [0, 1, 2].map(|axis| grid.size().get(axis).copied().unwrap_or(1));
        let coordinates: [Vec<f32>; 3] = [0, 1, 2]
            .map(|axis| (0..size[axis]).map(|index| grid.coordinate(axis, index) as f32).collect());
        let lines = self.lines(&coordinates)?;
        let whole = GridBlock { coordinates: &coordinates, lines: &lines, start: [0; 3], size };
        if self.fill_directly(&whole, outputs)? {
            return Ok(());
        }
        let (tape, shape, mut memory) = (&self.on_grids, self.block_shape(size), Vec::new());
        let mut machine =
            Machine::new(tape, self.on_points.level, shape.iter().product(), &mut memory);
        let mut rows = Vec::new();
        for block in whole.split(shape) {
            machine.run(&block)?;
            let ([x, y, z], [width, height, depth]) = (block.start, block.size);
            rows.clear();
            for z in z..z + depth {
                rows.extend((y..y + height).map(|y| x + size[0] * (y + size[1] * z)));
            }
            for (roots, out) in self.on_points.channels.iter().zip(&mut *outputs) {
                machine.write(roots.clone(), width, &rows, out);
            }
        }
        Ok(())
    }

    /// The coordinates of the calls that sample a grid. Each depends on one axis alone, so one walk
    /// down the grid's diagonal gives them all.
    fn lines(&self, coordinates: &[Vec<f32>; 3]) -> Result<Vec<Vec<f64>>, Error> {
        let longest = coordinates.iter().map(Vec::len).max().unwrap_or(0);
        let point =
            |index: usize| coordinates.each_ref().map(|axis| axis[index.min(axis.len() - 1)]);
        let diagonal: Vec<[f32; 3]> = (0..longest).map(point).collect();
        let mut lines = vec![Vec::new(); self.lines.results.len()];
        let mut memory = Vec::new();
        let mut machine =
            Machine::new(&self.lines, self.on_points.level, longest.min(BLOCK), &mut memory);
        for block in diagonal.chunks(BLOCK) {
            machine.run(&block)?;
            for (root, line) in lines.iter_mut().enumerate() {
                line.extend(machine.result(root)[..block.len()].iter().copied().map(f64::from));
            }
        }
        Ok(lines)
    }

    /// If the outputs are just the results of one call, lets the engine write them in place.
    fn fill_directly(&self, whole: &GridBlock, outputs: &mut [&mut [f32]]) -> Result<bool, Error> {
        let tape = &self.on_grids;
        let [Step::Call(call)] = &tape.steps[..] else { return Ok(false) };
        let Position::Lines(lines) = &call.position else { return Ok(false) };
        let plain = |reading: &Reading| matches!(reading, Reading::Value(_) | Reading::Channel(_));
        let direct = call.results == tape.results
            && call.jacobian.is_empty()
            && outputs.len() == call.results.len()
            && call.readings.iter().all(plain)
            && whole.lines.iter().flatten().all(|coordinate| coordinate.abs() <= MAX_COORDINATE);
        if direct {
            call.engine.fill(
                on_lines(lines, whole),
                &call.readings,
                outputs,
                &mut Default::default(),
            )?;
        }
        Ok(direct)
    }

    /// Compact blocks, so that few cells touch each. Warped samples go in strips 16 wide, which the
    /// engine's path for nearby points needs, and which keep a scatter's lists short.
    fn block_shape(&self, size: [usize; 3]) -> [usize; 3] {
        let warped = self.on_grids.steps.iter().any(|step| match step {
            Step::Call(call) => {
                call.seeds.is_some() || matches!(call.position, Position::Columns(_))
            }
            Step::Scatter(_) => true,
            _ => false,
        });
        let [widest, tallest, deepest] = match (warped, size[2] > 1) {
            (true, false) => [16, 128, 1],
            (true, true) => [16, 16, 8],
            (false, false) => [128, 32, 1],
            (false, true) => [64, 16, 8],
        };
        let (height, depth) = (size[1].min(tallest), size[2].min(deepest));
        // A thin grid would leave blocks nearly empty.
        let width = if height * depth < 8 { 512 } else { widest };
        [size[0].min(width), height, depth]
    }
}

pub(super) fn check_dimensions(dimensions: usize) -> Result<(), Error> {
    match dimensions {
        2 | 3 => Ok(()),
        _ => Err(Error::Shape(format!("a recipe has 2 or 3 dimensions, not {dimensions}"))),
    }
}

/// A box of a grid.
#[derive(Clone, Copy)]
struct GridBlock<'a> {
    coordinates: &'a [Vec<f32>; 3],
    lines: &'a [Vec<f64>],
    start: [usize; 3],
    size: [usize; 3],
}

impl GridBlock<'_> {
    fn split(self, shape: [usize; 3]) -> impl Iterator<Item = Self> {
        let [whole, shape] = [self.size, shape].map(|[x, y, z]| [x, y, z, 1]);
        Parts::new(whole, shape).iter().map(move |part| {
            let [start, size] = [part.start, part.size].map(|[x, y, z, _]| [x, y, z]);
            Self { start, size, ..self }
        })
    }
}

impl Block for GridBlock<'_> {
    fn len(&self) -> usize {
        self.size.iter().product()
    }

    fn load(&self, axis: usize, out: &mut [f32]) {
        let along = &self.coordinates[axis][self.start[axis]..][..self.size[axis]];
        if axis == 0 {
            out.chunks_exact_mut(along.len()).for_each(|row| row.copy_from_slice(along));
        } else {
            let runs = out.chunks_exact_mut(self.size[..axis].iter().product());
            runs.zip(along.iter().cycle()).for_each(|(run, &coordinate)| run.fill(coordinate));
        }
    }

    fn line(&self, line: usize, axis: usize) -> &[f64] {
        &self.lines[line][self.start[axis]..][..self.size[axis]]
    }
}
