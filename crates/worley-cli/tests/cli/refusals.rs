use crate::Folder;

#[test]
fn bad_input_gets_one_message_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("old.png", "old");
    folder.write("old.npy", "old");
    folder.write("bad.csv", "x,y\n1,2\n3,four\n");
    folder.write("bad.worley", "a = 1\nout height = smoothstp(0, 1, a)\n");
    folder.write("wild.worley", "out height = 1 / floor(p.x)");
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    folder.run("noise --size 8 -o icon.png");
    folder.run("noise --size 512 -o photo.png");
    let before = folder.names("");

    for (line, status, message) in [
        ("noise --size 0 -o old.png", 2, "--size"),
        ("noise --size -4 -o old.png", 2, "--size"),
        ("noise --size 100000 -o old.png", 2, "65536"),
        ("noise --size 65536x65536x65536x65536 -o old.npy", 2, "limit"),
        ("noise --size 65536x1x1024 -o old.png", 2, "atlas"),
        ("noise --size 4x4x4x4 -o old.png", 2, ".npy"),
        ("noise --cells nan -o old.png", 2, "--cells"),
        ("noise --cells 8x8x8 -o old.png", 2, "--cells"),
        ("noise --size 1920x1080 --tile -o old.png", 2, "try 8x5"),
        ("noise --origin 1,3e9 -o old.png", 2, "--origin"),
        ("noise --jitter 3 -o old.png", 2, "--jitter: must be from 0 to 1"),
        ("noise --seed -1 -o old.png", 2, "--seed"),
        ("noise --value f9 -o old.png", 2, "--value"),
        ("noise --value edge --metric manhattan -o old.png", 2, "euclidean"),
        ("noise --value id --invert -o old.png", 2, "--invert"),
        ("noise --range 1,1 -o old.png", 2, "--range"),
        ("noise --bits 32 -o old.png", 2, "--bits"),
        ("noise --threads 0 -o old.png", 2, "--threads"),
        ("noise --simd mmx -o old.png", 2, "scalar"),
        ("noise -o new.jpg", 2, ".png"),
        ("noise -o nowhere/new.png", 1, "nowhere/new.png"),
        ("noise --at missing.csv -o old.npy", 1, "missing.csv"),
        ("noise --at bad.csv -o old.npy", 1, "bad.csv: line 3"),
        ("noise --at old.npy -o new.npy", 1, "old.npy"),
        ("noise --at bad.csv -o ./bad.csv", 2, "is the input"),
        ("points --cells 100000 -o new.csv", 2, "limit"),
        ("points -o old.png", 2, ".csv"),
        ("looks mudd", 1, "mud"),
        ("render mudd -o old.png", 1, "mud"),
        ("render missing.worley -o old.png", 1, "missing.worley"),
        ("render bad.worley -o old.png", 1, "bad.worley:2"),
        ("render mud --set plates -o old.png", 2, "NAME=VALUE"),
        ("render mud --set plates=1e9 -o old.png", 2, "plates"),
        ("render mud --output colour -o old.png", 2, "color"),
        ("render mud --output new.png", 2, "use -o new.png"),
        ("render mud --output normal -o old.png", 2, "`material`"),
        ("render icon.png -o old.png", 1, "icon.png is not a recipe"),
        ("render photo.png -o old.png", 1, "photo.png is not a recipe"),
        ("render model.obj -o old.png", 1, "model.obj is not a recipe"),
        ("render foam --fps 60 -o new.gif", 2, "at most 50"),
        ("noise --value offset -o old.png", 2, "offset:x"),
        ("outline --cells 1x1900000 -o new.svg", 2, "limit"),
        ("mesh wild.worley model.obj --displace 2% -o new.stl", 2, "height reaches inf"),
        ("render mud --frames 0 -o old.png", 2, "--frames"),
        ("render mud --frames 1 -o new.exr", 2, "###"),
        ("render mud --antialias 99 -o old.png", 2, "--antialias"),
        ("render mud --watch -o old.png", 2, "worley looks mud"),
        ("material mud --for maya -o new", 2, "godot"),
        ("material mud --size 8x8x8 -o new", 2, "--size"),
        ("material mud --size 8 -o old.png", 1, "old.png"),
    ] {
        let output = folder.attempt(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {said}");
        assert!(said.contains(message) && said.matches("error:").count() == 1, "{line}: {said}");
    }
    assert_eq!(folder.names(""), before);
    assert_eq!([folder.read("old.png"), folder.read("old.npy")], [b"old"; 2]);
}

#[test]
fn suggested_cells_work_as_given() {
    let folder = Folder::new();
    for line in [
        "outline --width 200mm --height 90mm --cells 10 -o a.svg",
        "outline --cells 2.5x0.2 -o a.svg",
        "noise --size 192x108 --origin 0,0,1 -o a.png",
        "points --cells 2.5",
    ] {
        let said = String::from_utf8(folder.attempt(&format!("{line} --tile")).stderr).unwrap();
        let (_, cells) = said.split_once("try ").expect(line);
        folder.run(&format!("{line} --tile --cells {cells}"));
    }
}
