rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 233333333
  files:
  - duration:
      nanoseconds: 233333333
    message_count: 20
    path: results.db3
    starting_time:
      nanoseconds_since_epoch: 1000000000
  message_count: 20
  relative_file_paths:
  - results.db3
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000000000
  storage_identifier: sqlite3
  topics_with_message_count:
  - message_count: 8
    topic_metadata:
      name: /meanshift_tracker/bbox
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/PolygonStamped
      type_description_hash: 
        RIHS01_b7cf07932f1523d4b4088075945c1a0141f7cd21da87cc940fc61652e9138b46
  - message_count: 8
    topic_metadata:
      name: /meanshift_tracker/confidence
      offered_qos_profiles: ''
      serialization_format: cdr
      type: std_msgs/msg/Float32
      type_description_hash: 
        RIHS01_7170d3d8f841f7be3172ce5f4f59f3a4d7f63b0447e8b33327601ad64d83d6e2
  - message_count: 4
    topic_metadata:
      name: /meanshift_tracker/state
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 0, sec: 0}\n  depth: 1\n  durability: 1\n  history: 1\n  lifespan:
        {nsec: 0, sec: 0}\n  liveliness: 1\n  liveliness_lease_duration: {nsec: 0,
        sec: 0}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  version: 8
