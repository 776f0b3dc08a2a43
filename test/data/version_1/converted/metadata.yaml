rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 233333333
  files:
  - duration:
      nanoseconds: 233333333
    message_count: 16
    path: converted.db3
    starting_time:
      nanoseconds_since_epoch: 1000000000
  message_count: 16
  relative_file_paths:
  - converted.db3
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000000000
  storage_identifier: sqlite3
  topics_with_message_count:
  - message_count: 8
    topic_metadata:
      name: /image/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 8
    topic_metadata:
      name: /ground_truth
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/PolygonStamped
      type_description_hash: 
        RIHS01_b7cf07932f1523d4b4088075945c1a0141f7cd21da87cc940fc61652e9138b46
  version: 8
