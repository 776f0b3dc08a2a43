"""ROS 1 and ROS 2 bags as recordings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from ...imaging.messages import REPUBLISH, stamp_of
from ..message_types import COMPRESSED_IMAGE, IMAGE
from .bag_file import BagFile
from .recording import Recording, Warn
from .stream import BagMessage, StoredImage

IMAGE_TYPES = IMAGE, COMPRESSED_IMAGE
# Of ffmpeg_image_transport, theora_image_transport, h264_image_transport and Foxglove.
_VIDEO_TYPE = re.compile(r"FFMPEGPacket|(theora|h264).*Packet|foxglove.*(Video|Image)$")


class Bag(Recording):
    """Its files are read one after another; metadata.yaml, which crashes lose, is not needed."""

    def __init__(self, path: Path, files: list[Path], topic: str | None, warn: Warn) -> None:
        super().__init__(path, warn)
        try:
            self._files = self._open(files)
            counts = sum((file.counts for file in self._files), Counter())
            self.topics = {channel.topic: channel.type for channel in counts}
            self.image_topic = self._choose_image_topic(topic)
        except BaseException:
            self.close()
            raise
        self.frame_count = sum(n for each, n in counts.items() if each.topic == self.image_topic)

    def stored(self, topics: Collection[str] = ()) -> Iterator[StoredImage | BagMessage]:
        index = 0
        for file in self._files:
            for channel, time, data in file.messages({self.image_topic, *topics}):
                if channel.topic == self.image_topic:
                    try:
                        message = file.parse(channel, data)
                        yield StoredImage(index, stamp_of(message.header), time, message)
                    except (ValueError, AttributeError) as error:
                        problem = f"its message does not match the bag's definition ({error})"
                        yield StoredImage(index, time, time, problem=problem)
                    index += 1
                    continue
                try:
                    yield BagMessage(channel.topic, time, file.parse(channel, data))
                except ValueError as error:
                    self.warn_once(f"messages on {channel.topic} are skipped: {error}")
        if index < (self.frame_count or 0):
            self.report_damage(
                f"{self.path} is damaged: {index} of {self.frame_count} images remain"
            )

    def _open(self, paths: list[Path]) -> list[BagFile]:
        files, failures = [], []
        for path in paths:
            try:
                files.append(BagFile(path, self._resources, self.report_damage))
            except ValueError as error:
                failures.append(str(error))
        if not files:
            raise ValueError(failures[0])
        for failure in failures:
            self.report_damage(failure)
        for name in self._listed_files():
            if not any(path.name.startswith(name.removesuffix(".zstd")) for path in paths):
                self.report_damage(f"{self.path} is truncated: its part {name} is missing")
        return files

    def _listed_files(self) -> list[str]:
        with suppress(OSError, yaml.YAMLError, LookupError, TypeError, ValueError):
            metadata = yaml.safe_load((self.path / "metadata.yaml").read_bytes())
            listed = metadata["rosbag2_bagfile_information"]["relative_file_paths"]
            return [Path(name).name for name in listed]
        return []

    def _choose_image_topic(self, wanted: str | None) -> str:
        images = self.topics_of(IMAGE_TYPES)
        if not images:
            if videos := [each for each, kind in self.topics.items() if _VIDEO_TYPE.search(kind)]:
                found = f"{videos[0]} is {self.topics[videos[0]]}"
                raise ValueError(f"{self.path}: {found}, which is not decoded: {REPUBLISH}")
            others = ", ".join(sorted(self.topics)) or "none"
            raise ValueError(f"{self.path} holds no images; its topics: {others}")
        if wanted:
            return self.topic_named(wanted, IMAGE_TYPES, "image")
        # A depth camera's bag has both, and the target is seen in the other.
        pictures = [each for each in images if "depth" not in each.lower()] or images
        if len(pictures) > 1:
            choice = f"choose a topic from: {', '.join(images)}"
            raise ValueError(f"{self.path} has several image topics; {choice}")
        return pictures[0]
