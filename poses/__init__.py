"""The domain: skeletons, the body rig, measures, templates and grading. No I/O."""
