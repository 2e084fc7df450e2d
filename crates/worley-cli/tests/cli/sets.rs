//! A material's maps and an animation's frames are replaced as one set.

use std::fs;

use crate::Folder;

const METAL: &str = "out height = 0.5; out metal = 1; out emission = #f00";

#[test]
fn baking_again_leaves_what_a_first_bake_would() {
    let folder = Folder::new();
    for (source, target) in [
        (METAL, "godot"),
        ("out height = 0.5", "godot"),
        ("out height = 0.5", "unreal"),
        (METAL, "gltf"),
        ("out height = 0.25", "gltf"),
        (METAL, "unity"),
        (METAL, "blender"),
    ] {
        folder.write("a.worley", source);
        for out in ["again", "first"] {
            folder.run(&format!("material a.worley --size 2 --for {target} -o {out}"));
        }
        assert_eq!(folder.names("again"), folder.names("first"), "{target}");
        for name in folder.names("first") {
            assert_eq!(
                folder.read(&format!("again/{name}")),
                folder.read(&format!("first/{name}"))
            );
        }
        fs::remove_dir_all(folder.path("first")).unwrap();
    }
}

#[test]
fn only_our_own_unchanged_files_are_removed() {
    let folder = Folder::new();
    folder.write("a.worley", METAL);
    folder.write("a_b.worley", METAL);
    folder.run("material a.worley --size 2 -o .");
    folder.run("material a_b.worley --size 2 -o .");
    folder.write("a_emission.png", "painted");
    folder.write("a_orm.png", "foreign");
    folder.write("a_albedo.png", "painted");

    folder.write("a.worley", "out height = 0.5");
    let said = folder.notes("material a.worley --size 2 -o .");
    assert!(said.contains("a_emission.png, as it has been edited"), "{said}");
    assert!(said.contains("removed") && !folder.path("a_metallic.png").exists(), "{said}");
    assert_eq!([folder.text("a_emission.png"), folder.text("a_orm.png")], ["painted", "foreign"]);
    assert!(folder.path("a_b_metallic.png").exists());
    assert_eq!(folder.pixels("a_albedo.png"), [188; 12]);
}

#[test]
fn a_record_cannot_reach_outside_its_folder() {
    let folder = Folder::new();
    folder.run("material mud --size 2 --for unreal -o out");
    fs::rename(folder.path("out/mud_orm.png"), folder.path("mud_orm.png")).unwrap();
    let record = folder.text("out/.mud.worley-files");
    folder.write("out/.mud.worley-files", record.replace("mud_orm", "../mud_orm"));
    folder.run("material mud --size 2 -o out");
    assert!(folder.path("mud_orm.png").exists());
}

#[test]
fn an_edited_or_foreign_scene_file_is_kept() {
    let folder = Folder::new();
    folder.write("stone.glb", "mine");
    for _ in 0..2 {
        let said = folder.notes("material stone --size 2 --for gltf -o .");
        assert!(said.contains("stone.glb, as there is no record"), "{said}");
        assert_eq!(folder.text("stone.glb"), "mine");
    }

    folder.run("material stone --size 2 --for godot -o .");
    let ours = folder.text("stone.tres");
    let edited = format!("{ours}uv1_triplanar = true\n");
    folder.write("stone.tres", &edited);
    for target in ["godot", "unreal", "godot"] {
        let said = folder.notes(&format!("material stone --size 2 --for {target} -o ."));
        assert!(said.contains("stone.tres, as it has been edited"), "{said}");
        assert_eq!(folder.text("stone.tres"), edited);
    }
    folder.write("stone.tres", &ours);
    folder.run("material stone --size 2 --for godot --set stones=9 -o .");
    assert_ne!(folder.text("stone.tres"), ours);
}

#[test]
fn fewer_frames_leave_no_old_ones() {
    let folder = Folder::new();
    folder.write("clock.worley", "out time = phase");
    folder.run("render clock.worley --size 1 --frames 8 --fps 60 -o f_##.png");
    folder.run("render clock.worley --size 1 --frames 2 -o f_%02d.png");
    assert_eq!(
        folder.names(""),
        [".f_##.png.worley-files", "clock.worley", "f_00.png", "f_01.png"]
    );

    folder.write("f_02.png", "mine");
    let said = folder.notes("render clock.worley --size 1 --frames 2 -o f_##.png");
    assert!(said.contains("kept f_02.png") && folder.text("f_02.png") == "mine", "{said}");
}
