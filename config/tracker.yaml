# Every parameter of tracker_node at its default. Copy this file, edit it, and pass it as
# params_file:=FILE to the launch files or as --params FILE to meanshift-tracker.
/**:
  ros__parameters:
    # Configure and activate at start. False waits for a lifecycle manager.
    autostart: true
    # compressed reads JPEG or PNG from <image>/compressed. [raw, compressed]
    image_transport: raw
    # The target as x,y,w,h in the first frame or, when changed, in the latest.
    initial_box: ""
    # A cropped picture of the target, or a folder from ~/save_target, to search for.
    target_image: ""
    # Where ~/save_target makes a new folder for each target.
    save_folder: ~/.ros/meanshift_targets

    # adaptive follows size, learns, and searches for a lost target. classic and ratio keep the
    # first size and histogram. [adaptive, classic, ratio]
    method: adaptive
    # How a pixel's weight falls from the box's centre to its edge. [epanechnikov, normal]
    kernel: epanechnikov
    # Histogram bins per colour channel. More tell similar colours apart, but mind changes of light
    # more. [2 to 64]
    bins: 16
    # Mean-shift steps per frame at most. More follow faster targets. [1 to 1000]
    max_iterations: 20
    # classic and ratio are lost below this confidence. Higher gives up sooner. [0 to 1]
    min_confidence: 0.5

    # How many targets there may be. With 1 a new target replaces the old; with more it is added. [1
    # to 1000]
    max_targets: 1
    # How long frames are kept for targets that name a past frame. Longer accepts slower detectors.
    # [0 to 60]
    history_seconds: 3.0
    # Memory for those frames; beyond it they are thinned. More suits 4K cameras. [0 to 16384]
    history_megabytes: 128
    # Seconds by which a target's stamp may miss a kept frame. More stretches the history, but
    # starts further from a moving target. [0 to 10]
    stamp_tolerance: 0.1
    # The time budget for reaching the present from a past frame, in tracker updates. More skip
    # fewer frames, but delay the next box. [1 to 1000]
    catch_up_frames: 30
    # When a detection becomes a target: once (the first target only), always (whenever there is
    # none in view) or manual (only when clicked). With max_targets above 1, once and always take
    # every detection. [once, always, manual]
    acquire: once
    # Classes of detections to acquire, by name or number, with commas between. Empty takes any.
    target_class: ""
    # Detections that score less are ignored. Higher ignores more false ones. [0 to 1]
    min_score: 0.3
    # The only target, or one that you chose, is lost when the detector misses it three times in a
    # row and for this many frames. More forgives a flickering detector. [0 to 1000000]
    max_unsupported_frames: 30
    # Any other target is lost when more messages in a row than this lack it, or one sooner at the
    # edge or behind another. More forgives a flickering detector, but keeps wrong boxes longer. [0
    # to 1000]
    max_misses: 1
    # A target that the detector started ends after this many frames lost. More gives its id back
    # after a longer absence.
    # [0 to 1000000]
    max_lost_frames: 300
