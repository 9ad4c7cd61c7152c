/* An Azure Kinect for tests and benchmarks. Loaded ahead of libk4a, it answers the k4a_device_* calls that the real
 * pyk4a makes, and blocks as a camera does. Captures, images and calibrations are the real SDK's, from a recording.
 *
 * $K4A_STAND_IN names a folder. Its file `state` holds a recording's path, or one of:
 *   unplugged   there is no device, and reads fail
 *   jammed      it opens, but will not start
 *   stalled     reads time out
 *   garbled     reads give a result code that pyk4a does not know
 * Calls are logged to its file `calls`, a line each. $K4A_STAND_IN_HZ replaces the rate of 30.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SUCCEEDED, FAILED, TIMEOUT, UNKNOWN_RESULT = 7 };
enum { MOST_TAKES = 32, MOST_FRAMES = 256, IMU_HZ = 1666, LONGEST_PATH = 1024 };

typedef struct { float temperature, acc[3]; uint64_t acc_us; float gyro[3]; uint64_t gyro_us; } imu_sample;
typedef struct { char path[LONGEST_PATH]; void *playback, *captures[MOST_FRAMES]; int count; imu_sample imu; } take;

int k4a_playback_open(const char *, void **);
int k4a_playback_get_calibration(void *, void *);
int k4a_playback_get_next_capture(void *, void **);
int k4a_playback_get_next_imu_sample(void *, imu_sample *);
void k4a_capture_reference(void *);

static take takes[MOST_TAKES], *playing;
static char state[LONGEST_PATH];
static double frame_due_s, imu_due_s;
static long frames;

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static FILE *open_in_folder(const char *name, const char *mode) {
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s", getenv("K4A_STAND_IN"), name);
    return fopen(path, mode);
}

static void log_call(const char *line) {
    FILE *calls = open_in_folder("calls", "a");
    fprintf(calls, "%s\n", line);
    fclose(calls);
}

static void block(double seconds) {
    int (*holds_gil)(void) = dlsym(RTLD_DEFAULT, "PyGILState_Check");
    if (holds_gil()) log_call("blocked with the GIL");
    if (seconds > 0) usleep(seconds * 1e6);
}

static take *take_at(const char *path) {
    take *found = takes;
    while (found->count && strcmp(found->path, path)) found++;
    if (!found->count) {
        strcpy(found->path, path);
        if (found == takes + MOST_TAKES - 1 || k4a_playback_open(path, &found->playback)) abort();
        while (found->count < MOST_FRAMES && !k4a_playback_get_next_capture(found->playback, found->captures + found->count))
            found->count++;
        k4a_playback_get_next_imu_sample(found->playback, &found->imu);
    }
    return found;
}

static void read_state(void) {
    FILE *file = open_in_folder("state", "r");
    state[fread(state, 1, sizeof state - 1, file)] = 0;
    fclose(file);
    if (state[0] == '/') playing = take_at(state);
}

static int is(const char *wanted) { return !strcmp(state, wanted); }

uint32_t k4a_device_get_installed_count(void) {
    read_state();
    return !is("unplugged");
}

int k4a_device_open(uint32_t index, void **device) {
    block(0.02);
    log_call("open");
    *device = takes;
    return SUCCEEDED;
}

int k4a_device_start_cameras(void *device, const void *configuration) {
    block(0.1);
    frame_due_s = imu_due_s = now_s();
    return is("jammed") || !playing ? FAILED : SUCCEEDED;
}

int k4a_device_set_color_control(void *device, int command, int mode, int32_t value) {
    char line[64];
    snprintf(line, sizeof line, mode ? "control %d is %d" : "control %d is automatic", command, value);
    log_call(line);
    return SUCCEEDED;
}

int k4a_device_get_calibration(void *device, int depth_mode, int resolution, void *calibration) {
    return k4a_playback_get_calibration(playing->playback, calibration);
}

/* A take is played to and fro, so that the body never jumps. */
int k4a_device_get_capture(void *device, void **capture, int32_t timeout_ms) {
    const char *rate = getenv("K4A_STAND_IN_HZ");
    read_state();
    if (is("unplugged") || is("jammed")) return FAILED;
    if (is("garbled")) return UNKNOWN_RESULT;
    if (is("stalled")) return block(timeout_ms / 1e3), TIMEOUT;
    frame_due_s += 1 / (rate ? atof(rate) : 30);
    if (frame_due_s < now_s() - 0.5) frame_due_s = now_s(); /* the SDK's queue holds half a second */
    block(frame_due_s - now_s());
    int last = playing->count - 1;
    *capture = playing->captures[last ? labs(frames % (2 * last) - last) : 0];
    k4a_capture_reference(*capture);
    if (++frames % 30 == 0) log_call("30 frames");
    return SUCCEEDED;
}

int k4a_device_get_imu_sample(void *device, imu_sample *sample, int32_t timeout_ms) {
    if (imu_due_s < now_s() - 0.5) imu_due_s = now_s() - 0.5;
    if (imu_due_s > now_s()) return TIMEOUT;
    imu_due_s += 1.0 / IMU_HZ;
    *sample = playing->imu;
    return SUCCEEDED;
}

int k4a_device_start_imu(void *device) { return SUCCEEDED; }
void k4a_device_stop_imu(void *device) {}
void k4a_device_stop_cameras(void *device) { block(0.02), log_call("stop"); }
void k4a_device_close(void *device) { log_call("close"); }
