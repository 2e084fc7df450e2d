//! Follows docs/tutorial.md from top to bottom.

use crate::Folder;

#[test]
fn every_step_of_the_tutorial_works() {
    let (folder, page) = (Folder::new(), include_str!("../../../../docs/tutorial.md"));
    let mut pictures = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once(char::is_whitespace).unwrap() {
            ("worley", recipe) => {
                folder.write("cobbles.worley", recipe);
                folder.run("render cobbles.worley --size 64 -o step.png");
                pictures.push(folder.pixels("step.png"));
            }
            (_, commands) => commands.trim().lines().for_each(|line| {
                folder.run(&line.strip_prefix("worley ").unwrap().replace("--watch", ""));
            }),
        }
    }
    assert!(pictures.len() > 1 && pictures.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(folder.names("cobbles").contains(&"cobbles_normal.png".to_owned()));
}
