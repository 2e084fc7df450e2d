//! Wrong calls get errors, and never panics. `worley-cli/tests` checks what right ones write.

use std::io::sink;

use worley::{Grid, Settings, Value, Worley};
use worley_bake::{
    Area, Cpu, Device, Error, Fill, Format, Noise, Planes, Quantity, Region, Render, Work,
};
use worley_recipe::{Recipe, try_tile};

fn f1() -> Noise {
    Noise::new(Worley::new(0), Quantity::Value(Value::F1))
}

#[test]
fn a_region_must_lie_within_its_raster() {
    let render = Render { size: "4".parse().unwrap(), ..Render::new(Recipe::look("mud").unwrap()) };
    let (picture, outputs) =
        (render.raster(&Cpu).unwrap(), render.outputs(&["height"], &Cpu).unwrap());
    let list = f1().at_points(&[0.0; 8], 2, Format::Npy.into()).unwrap();
    let corner = Region { start: [0; 4], size: [1; 4], frame: 0 };
    for region in [
        Region { start: [4, 0, 0, 0], ..corner },
        Region { start: [usize::MAX; 4], ..corner },
        Region { size: [usize::MAX; 4], ..corner },
        Region { frame: 1, ..corner },
    ] {
        assert!(picture.sample(&region).is_err() && list.sample(&region).is_err(), "{region:?}");
        assert!(outputs(&region).is_err(), "{region:?}");
    }
    let empty = Region { size: [0, 1, 1, 1], ..corner };
    assert_eq!(picture.sample(&empty).unwrap(), Planes::Floats(vec![Vec::new(); 3]));
    assert_eq!(outputs(&empty).unwrap(), [[Vec::<f32>::new()]]);
    assert!(picture.frame(1).write(Format::Png.into(), sink(), Work::default()).is_err());
}

#[test]
fn impossible_sizes_are_refused() {
    for size in [&[4, 4, 0][..], &[usize::MAX; 2], &[usize::MAX; 3], &[1 << 20; 4]] {
        for format in [Format::Png, Format::Npy, Format::Dds] {
            let raster = f1().on_grid(Grid::new(size, 0.0), format.into(), &Cpu).unwrap();
            assert_eq!(
                raster.atlas(format.into()).is_some(),
                format == Format::Png && size.len() == 3
            );
            assert!(raster.write(format.into(), sink(), Work::default()).is_err(), "{size:?}");
        }
    }
    assert!(Cpu.noise(&Worley::new(0), Quantity::Id, &Grid::new([usize::MAX; 2], 0.0)).is_err());
    assert!(Area::default().pattern(Settings::default(), usize::MAX).is_err());
    assert!(try_tile(&[]).is_err() && try_tile(&[1; 5]).is_err() && try_tile(&[1, 1]).is_ok());
}

#[test]
fn a_faulty_device_is_an_error() {
    struct Faulty(Planes);
    impl Device for Faulty {
        fn noise(&self, _: &Worley, _: Quantity, _: &Grid) -> Result<Planes, Error> {
            Ok(self.0.clone())
        }
        fn recipe(
            &self,
            recipe: &Recipe,
            names: &[&str],
            axes: usize,
        ) -> Result<Box<Fill<'_>>, Error> {
            Cpu.recipe(recipe, names, axes)
        }
    }
    for planes in [Planes::Floats(vec![]), Planes::Floats(vec![vec![0.0]]), Planes::Ids(vec![0; 4])]
    {
        let (device, png) = (Faulty(planes), Format::Png.into());
        let raster = f1().on_grid(Grid::new([2, 2], 1.0), png, &device).unwrap();
        assert!(raster.write(png, sink(), Work::default()).is_err());
    }
}
