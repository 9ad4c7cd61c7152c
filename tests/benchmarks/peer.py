"""MediaPipe's PoseLandmarker on a video's colour track. It runs in MediaPipe's own environment: `make peer`.

python peer.py bundle MODELS_FOLDER OUT.task    (in mediapipe 0.10.14, which has the metadata writer)
python peer.py track BUNDLE.task FILE...        (in mediapipe 1.5; one JSON line a file)
"""

import json
import sys
import time
import zipfile
from pathlib import Path


def bundle(folder, out):
    from mediapipe.tasks.python.metadata.metadata_writers.metadata_writer import MetadataWriter

    networks = (
        ("pose_detection.tflite", "pose_detector.tflite", 127.5, 127.5, 2),
        ("pose_landmark_full.tflite", "pose_landmarks_detector.tflite", 0.0, 255.0, 5),
    )
    with zipfile.ZipFile(out, "w") as archive:
        for source, name, mean, deviation, outputs in networks:
            writer = MetadataWriter.create(bytearray(Path(folder, source).read_bytes()))
            writer.add_general_info(name)
            writer.add_image_input([mean], [deviation])
            for number in range(outputs):
                writer.add_feature_output(name=f"output {number}")
            archive.writestr(name, bytes(writer.populate()[0]))


def track(task, *files):
    import av
    import mediapipe as mp

    vision = mp.tasks.vision
    options = vision.PoseLandmarkerOptions(mp.tasks.BaseOptions(model_asset_path=task), vision.RunningMode.VIDEO)
    for file in files:
        with vision.PoseLandmarker.create_from_options(options) as landmarker, av.open(file) as container:
            frames, start = [], time.process_time()
            for picture in container.decode(video=0):
                image = mp.Image(mp.ImageFormat.SRGB, picture.to_ndarray(format="rgb24"))
                bodies = landmarker.detect_for_video(image, round(picture.time * 1000)).pose_world_landmarks
                frames.append((picture.time, [[point.x, point.y, point.z] for point in bodies[0]] if bodies else None))
            print(json.dumps({"file": file, "cpu_s": time.process_time() - start, "frames": frames}), flush=True)


if __name__ == "__main__":
    {"bundle": bundle, "track": track}[sys.argv[1]](*sys.argv[2:])
