use worley::Density;
use worley_recipe::Image;

use crate::{Area, Error};

/// How much red and blue count towards a pixel's brightness. Green has the rest.
const LUMA: [f32; 2] = [0.2126, 0.0722];

/// A picture that says how many points each lattice cell holds: the option `density` of every
/// interface.
///
/// ```
/// use worley::{Settings, Value};
/// use worley_bake::{Area, Cpu, DensityMap, Format, Noise, Quantity};
/// use worley_recipe::Image;
///
/// let area = Area::default();
/// let (worley, grid) = area.grid(Settings::default(), &[256, 256])?;
/// let map = DensityMap { range: [1.0, 16.0], ..DensityMap::new(Image::placeholder()) };
/// let cells = worley.with_density(map.over(&area)?)?;
/// let cracks = Noise::new(cells, Quantity::Value(Value::Edge));
/// cracks.on_grid(grid, Format::Png.into(), &Cpu)?;
/// # Ok::<(), worley_bake::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DensityMap {
    /// Decode it [as data](crate::decode_image), so that mid grey is half way. Colours count by their
    /// brightness, a clear pixel is black, and values are clipped to 0..1.
    pub image: Image,
    /// The points to a cell where it is black, and where it is white. Either may be the greater.
    pub range: [f32; 2],
    /// The lowest and the highest corner of the box that it is stretched over, in cells. Its edges go
    /// on beyond that, and it is the same all along z and w.
    pub bounds: Option<[[f64; 2]; 2]>,
}

impl DensityMap {
    /// The [`range`](Self::range) unless one is given.
    pub const DEFAULT_RANGE: [f32; 2] = [1.0, 64.0];

    /// With the default range, over whatever area it is used for.
    pub fn new(image: Image) -> Self {
        Self { image, range: Self::DEFAULT_RANGE, bounds: None }
    }

    /// The density. Without [`bounds`](Self::bounds), the picture covers `area`, or one period if that
    /// tiles. Use [`Area::under`] first, to give it a grid's proportions.
    pub fn over(&self, area: &Area) -> Result<Density, Error> {
        let range = DensityRange::new(self.range)?;
        let [min, max] = match self.bounds {
            Some(bounds) => bounds,
            None => {
                let origin =
                    if area.tile { vec![0.0; area.origin.len()] } else { area.origin.clone() };
                Area { origin, ..area.clone() }.bounds()?.map(|corner| [corner[0], corner[1]])
            }
        };
        if !(0..2).all(|axis| min[axis] < max[axis] && (max[axis] - min[axis]).is_normal()) {
            let problem = format!(
                "must run from a lower corner to a higher one, not from {min:?} to {max:?}"
            );
            return Err(Error::option("density-box", problem));
        }

        let points = |&[red, green, blue, alpha]: &[f32; 4]| {
            // In this form a grey pixel keeps its value exactly.
            range.points((green + LUMA[0] * (red - green) + LUMA[1] * (blue - green)) * alpha)
        };
        let values = self.image.texels().iter().map(points).collect();
        Ok(Density::from_array(values, &[self.image.width(), self.image.height()], &min, &max)?)
    }
}

/// The points to a cell that 0 and 1 stand for in a mask: the option `density-range` of every interface.
#[derive(Clone, Copy, Debug)]
pub struct DensityRange([f32; 2]);

impl DensityRange {
    /// Checks the two ends. Either may be the greater.
    pub fn new(ends @ [black, white]: [f32; 2]) -> Result<Self, Error> {
        if !ends.iter().all(|end| (1.0..=Density::MAX).contains(end)) {
            let problem = format!("each must be from 1 to {}, not {black},{white}", Density::MAX);
            return Err(Error::option("density-range", problem));
        }
        Ok(Self(ends))
    }

    /// The density for a mask's value, which is clipped to 0..1. NaN is 0.
    pub fn points(self, grey: f32) -> f32 {
        let [black, white] = self.0;
        let points = black + (white - black) * if grey > 0.0 { grey } else { 0.0 };
        if points.is_nan() { black } else { points.clamp(black.min(white), black.max(white)) }
    }

    /// As [`Density::from_batches`], for a function that gives a mask's values.
    pub fn of_batches(
        self,
        read: impl Fn(&[&[f64]], &mut [f32]) + Send + Sync + 'static,
    ) -> Density {
        let density = Density::from_batches(move |axes, out| {
            read(axes, out);
            out.iter_mut().for_each(|value| *value = self.points(*value));
        });
        let [black, white] = self.0;
        density.within(black.min(white), black.max(white)).expect("the ends have been checked")
    }
}
