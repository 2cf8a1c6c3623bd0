//! Frames across processes, navigations, and reads that fail.

use axsnap::{ErrorKind, Limits, Observer, ObserverOptions, PageReader, ReaderOptions};

use crate::host::{Host, carry_batch, carry_on, ref_after, text};

/// A page whose frame is on another site, and holds one frame of its own site and one of ours.
async fn open_nest(host: &mut Host) {
    let back = host.site.page("back.html", "<button>Innermost</button>");
    let middle =
        format!("<p>Middle</p><iframe srcdoc=\"<iframe src='{back}'></iframe>\"></iframe>");
    let middle = host.site.page("middle.html", &middle).replace("127.0.0.1", "localhost");
    host.open(&format!("<p>Before</p><iframe title=Outer src={middle}></iframe><p>After</p>"))
        .await;
}

#[tokio::test]
async fn nested_frames_are_joined_in_place_across_processes() {
    let mut host = Host::start().await;
    open_nest(&mut host).await;
    let page = host.tab.snapshot().await.unwrap();
    let text = text(&page);
    let places =
        ["Before", "Middle", "Innermost", "After"].map(|word| text.find(word).expect(&text));
    assert!(places.is_sorted(), "{text}");
    let frame_of = |words| page.resolve(&ref_after(&page, words)).unwrap().frame_id.unwrap();
    assert_ne!(frame_of("Innermost"), frame_of("Outer"));
}

#[tokio::test]
async fn a_frame_out_of_reach_is_marked() {
    let mut host = Host::start().await;
    open_nest(&mut host).await;
    let text = text(&host.read().await.page);
    assert!(text.contains("iframe \"Outer\" (e2) unreadable\nAfter"), "{text}");
}

#[tokio::test]
async fn a_route_lists_the_owners_innermost_first() {
    let mut host = Host::start().await;
    let inner = "<iframe title=Inner srcdoc='<button>Deep</button>'></iframe>";
    host.open(&format!("<iframe title=Outer srcdoc=\"{inner}\"></iframe>")).await;
    let page = host.read().await.page;
    let element = |words| page.resolve(&ref_after(&page, words)).unwrap();
    let route = host.reader.frame(&element("Deep").frame_id.unwrap()).unwrap();
    let owners = route.owners.into_iter().map(|it| (Some(it.frame_id), Some(it.backend_node_id)));
    let expected = ["Inner", "Outer"].map(element).map(|it| (it.frame_id, it.backend_node_id));
    assert_eq!((route.target, owners.collect::<Vec<_>>()), (None, expected.to_vec()));
    assert_eq!(host.reader.frame("no such frame"), None);
}

#[tokio::test]
async fn frames_that_change_come_and_go_are_followed() {
    let mut host = Host::start().await;
    let child = host.site.page(
        "child.html",
        "<p id=a>Waiting</p><script>onmessage = (event) => {
        a.textContent = event.data; event.source.postMessage('', '*') }</script>",
    );
    for site in ["127.0.0.1", "localhost"] {
        let child = child.replace("127.0.0.1", site);
        host.open(&format!("<iframe id=f src={child}></iframe>")).await;
        for (script, expected) in [
            ("done()", "Waiting"),
            ("onmessage = done; frames[0].postMessage('Told', '*')", "Told"),
            ("f.onload = done; document.body.append(f)", "Waiting"),
            ("f.onload = done; f.srcdoc = 'Replaced'", "Replaced"),
        ] {
            host.run(&format!("new Promise((done) => {{ {script} }}).then(() => 0)")).await;
            let text = text(&host.tab.snapshot().await.unwrap());
            assert!(text.ends_with(expected), "{site}, {script}: {text}");
        }
    }
}

#[tokio::test]
async fn a_sandbox_without_scripts_is_still_followed() {
    let mut host = Host::start().await;
    host.open("<iframe sandbox=allow-same-origin srcdoc='<button>Old</button>'></iframe>").await;
    host.read().await;
    host.run("frames[0].document.querySelector('button').ariaLabel = 'New'").await;
    assert!(text(&host.read().await.page).contains("New"));
}

#[tokio::test]
async fn a_reload_ends_refs_even_in_the_middle_of_a_read() {
    let mut host = Host::start().await;
    let html = "<button>Same</button>";
    for batches in 0..4 {
        host.open(html).await;
        let mut observer = Observer::new(ObserverOptions::default());
        let old = ref_after(observer.track(host.read().await.page), "Same");
        host.run("document.body.append('Edited')").await;
        host.reader.start();
        for _ in 0..batches {
            carry_batch(&host.tab, &mut host.reader).await;
        }
        host.open(html).await;
        carry_on(&host.tab, &mut host.reader).await;
        let page = observer.track(host.reader.finish().unwrap());
        assert_eq!(page.resolve(&old).unwrap_err().kind(), ErrorKind::StaleRef, "{batches}");
        assert!(!text(page).contains("Edited"));
    }
}

#[tokio::test]
async fn limits_apply_to_all_frames_together() {
    let mut host = Host::start().await;
    host.open(&"<iframe srcdoc='<p>a</p><p>b</p>'></iframe>".repeat(5)).await;
    let mut limits = Limits::default();
    limits.max_nodes = 30;
    let mut reader = PageReader::new(ReaderOptions::default().limits(limits));
    reader.start();
    carry_on(&host.tab, &mut reader).await;
    assert_eq!(reader.finish().unwrap_err().kind(), ErrorKind::LimitExceeded);
}

/// Whichever command goes wrong, the read ends with the page's text or with a clear error.
#[tokio::test]
async fn any_command_may_fail_or_return_nonsense() {
    let mut host = Host::start().await;
    host.open("<p>Still here</p><iframe srcdoc=Framed></iframe>").await;
    let mut methods = host.read().await.rounds.concat();
    methods.sort_unstable();
    methods.dedup();
    for (method, nonsense) in
        methods.into_iter().flat_map(|method| [(method, true), (method, false)])
    {
        let mut reader = PageReader::new(ReaderOptions::default());
        reader.start();
        while let batch @ [_, ..] = reader.requests().as_slice() {
            for request in batch {
                let reply = host.tab.call(request.method, request.params.clone()).await;
                match reply {
                    Ok(json) if request.method != method => reader.reply(request.id, &json),
                    _ if nonsense => reader.reply(request.id, br#"{"result":{"value":[]}}"#),
                    _ => reader.fail(request.id, "refused"),
                }
            }
        }
        if ["Page.getFrameTree", "Accessibility.getFullAXTree"].contains(&method) {
            let error = reader.finish().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::CaptureFailed);
            assert!(nonsense || error.to_string().contains("refused"), "{error}");
        } else {
            assert!(text(&reader.finish().unwrap()).contains("Still here"), "{method}");
        }
    }
}
