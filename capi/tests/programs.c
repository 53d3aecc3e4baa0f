// Runs one model in each way that the header allows. The file `output` is what `tileplan run` made
// of the file `input`.
#include "arriving.h"
#include "plain.h"
#include "spoil.h"
#include "whole.h"

static int8_t input[WHOLE_INPUT_0_BYTES], expected[WHOLE_OUTPUT_0_BYTES];

static void load(const char *path, void *bytes, size_t len) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(bytes, 1, len, file) == len && fgetc(file) == EOF);
    fclose(file);
}

static void check_output(const tileplan_session *session) {
    const void *output;
    EACH_FAULT(tileplan_session_output(STATE(session), NUMBER(0, 1), POINTER(&output)));
    CHECK(OK(tileplan_session_output(session, 0, &output)) == sizeof expected);
    CHECK(!memcmp(output, expected, sizeof expected));
}

static void damaged(void) {
    tileplan_program program;
    uint8_t *bytes =
        memcpy(allocate(WHOLE_PROGRAM_BYTES + 1, 1), whole_program, WHOLE_PROGRAM_BYTES);
    CHECK(tileplan_program_init(&program, bytes, WHOLE_PROGRAM_BYTES - 1).code ==
          TILEPLAN_BAD_PROGRAM);
    bytes[WHOLE_PROGRAM_BYTES / 2] ^= 1;
    FAILS(tileplan_program_init(&program, bytes, WHOLE_PROGRAM_BYTES), TILEPLAN_BAD_PROGRAM,
          "the program is damaged: its checksum is wrong");

    // It runs from anywhere, but C must not be handed misaligned words.
    memcpy(bytes + 1, whole_program, WHOLE_PROGRAM_BYTES);
    OK(tileplan_program_init(&program, bytes + 1, WHOLE_PROGRAM_BYTES));
    FAILS(tileplan_program_layer(&program, 0, allocate(1, sizeof(tileplan_layer))),
          TILEPLAN_BAD_POINTER, "`bytes` is not aligned for its type");
}

static void whole(void) {
    tileplan_program program;
    tileplan_sizes sizes;
    tileplan_port port;
    EACH_FAULT(tileplan_program_init(POINTER(&program), BYTES(whole_program),
                                     LENGTH(WHOLE_PROGRAM_BYTES)));
    EACH_FAULT(tileplan_program_sizes(STATE(&program), POINTER(&sizes)));
    CHECK(sizes.peak == WHOLE_MEMORY_BYTES && sizes.align == WHOLE_MEMORY_ALIGN &&
          sizes.inputs == 1);
    EACH_FAULT(tileplan_program_input(STATE(&program), NUMBER(0, 1), POINTER(&port)));
    CHECK(port.element_type == TILEPLAN_TYPE_INT8 && !port.arrives && port.scale > 0);
    CHECK(port.rank == 4 && port.shape[1] == port.rows && port.bytes == sizeof input);

    tileplan_session session;
    void *memory = allocate(sizes.peak, 1), *data;
    tileplan_status status = tileplan_session_init(&session, &program, memory, sizes.peak - 1,
                                                   whole_kernels, WHOLE_KERNEL_COUNT);
    CHECK(status.code == TILEPLAN_MEMORY_TOO_SHORT && status.len == sizes.peak);
    FAILS(tileplan_session_init(&session, &program, memory, sizes.peak, NULL, 0),
          TILEPLAN_NO_KERNEL, "the table of kernels has none for CONV");
    FAILS(tileplan_session_init(&session, &program, memory, sizes.peak,
                                &(const tileplan_kernel *){NULL}, 1),
          TILEPLAN_BAD_POINTER, "`kernels[i]` must not be null");
    EACH_FAULT(tileplan_session_init(POINTER(&session), STATE(&program), BYTES(memory),
                                     LENGTH(sizes.peak), POINTER(whole_kernels),
                                     LENGTH(WHOLE_KERNEL_COUNT)));

    for (int run = 0; run < 2; run++) {
        FAILS(tileplan_session_run(&session), TILEPLAN_BAD_ARGUMENT,
              "input 0 was not filled for this run");
        EACH_FAULT(tileplan_session_input(STATE(&session), NUMBER(0, 1), POINTER(&data)));
        CHECK(data == (char *)memory + port.offset);
        memcpy(data, input, sizeof input);
        EACH_FAULT(tileplan_session_run(STATE(&session)));
        check_output(&session);
    }
    FAILS(tileplan_program_weights(&program, 0, allocate(1, sizeof(tileplan_weights))),
          TILEPLAN_BAD_ARGUMENT,
          "the layer has no weights, or the model was compiled without plain weights");
}

static void arriving(void) {
    tileplan_program program;
    tileplan_session session;
    tileplan_event event;
    OK(tileplan_program_init(&program, arriving_program, ARRIVING_PROGRAM_BYTES));
    OK(tileplan_session_init(&session, &program, allocate(ARRIVING_MEMORY_BYTES, 1),
                             ARRIVING_MEMORY_BYTES, arriving_kernels, ARRIVING_KERNEL_COUNT));
    EACH_FAULT(tileplan_session_step(STATE(&session), POINTER(&event)));
    EACH_FAULT(tileplan_session_restart(STATE(&session)));
    size_t fed = 0;
    do {
        OK(tileplan_session_step(&session, &event));
        if (event.kind != TILEPLAN_EVENT_ROW) continue;
        CHECK(event.input == 0 && event.row * event.bytes == fed);
        memcpy(event.data, input + fed, event.bytes);
        fed += event.bytes;
    } while (event.kind != TILEPLAN_EVENT_FINISHED);
    CHECK(fed == sizeof input);
    check_output(&session);
}

static int32_t requantize(int32_t sum, int32_t multiplier, int32_t shift) {
    int64_t high = ((int64_t)sum * (shift > 0 ? 1 << shift : 1) * multiplier + (1 << 30)) >> 31;
    return shift >= 0 ? high : (high + (1 << (-shift - 1)) - (high < 0)) >> -shift;
}

// A convolution, a depthwise one or a dense layer, from the header's descriptions alone.
static void own_kernel(const tileplan_program *program, size_t position, tileplan_step step,
                       tileplan_layer layer, int8_t *memory) {
    tileplan_tensor in;
    tileplan_weights w;
    tileplan_read read;
    tileplan_interval together, row;
    EACH_FAULT(tileplan_program_tensor(STATE(program), step.layer, NUMBER(0, 1), POINTER(&in)));
    EACH_FAULT(tileplan_program_weights(STATE(program), NUMBER(step.layer, SIZE_MAX), POINTER(&w)));
    EACH_FAULT(tileplan_program_read(STATE(program), position, NUMBER(0, 1), POINTER(&read)));
    EACH_FAULT(tileplan_program_gather(STATE(program), NUMBER(position, SIZE_MAX), BYTES(memory),
                                       LENGTH(PLAIN_MEMORY_BYTES), POINTER(&together)));
    EACH_FAULT(tileplan_program_row(STATE(program), position, 0,
                                    NUMBER(read.rows.start, read.rows.end), POINTER(&row)));
    CHECK(!memcmp(memory + row.start, memory + together.start, row.end - row.start));
    CHECK(layer.kind != TILEPLAN_KIND_FOLD && step.scratch.end - step.scratch.start >= 16);
    memset(memory + step.scratch.start, 0x55, step.scratch.end - step.scratch.start);

    size_t rows = read.rows.end - read.rows.start, outputs = layer.output.channels;
    size_t depth = in.channels / w.groups, taps = layer.size[0] * layer.size[1];
    for (size_t at = 0; at < step.output.end - step.output.start; at++) {
        size_t c = at % outputs, x = at / outputs % layer.output.columns,
               y = at / outputs / layer.output.columns;
        int32_t sum = w.bias[c];
        for (size_t tap = 0; tap < taps; tap++) {
            size_t v =
                y * layer.stride[0] + tap / layer.size[1] * layer.dilation[0] - read.padding_above;
            size_t u =
                x * layer.stride[1] + tap % layer.size[1] * layer.dilation[1] - layer.padding[1];
            size_t first = together.start + (v * in.columns + u) * in.channels +
                           c / (outputs / w.groups) * depth;
            size_t weight = layer.operation == TILEPLAN_OPERATOR_DEPTHWISE
                                ? tap * outputs + c
                                : (c * taps + tap) * depth;
            for (size_t i = 0; i < depth && v < rows && u < in.columns; i++)
                sum += (memory[first + i] - in.zero_point) * (w.values[weight + i] - w.zero_point);
        }
        sum = requantize(sum, w.multipliers[c], w.shifts[c]) + layer.output.zero_point;
        memory[step.output.start + at] = sum < layer.least      ? layer.least
                                         : sum > layer.greatest ? layer.greatest
                                                                : sum;
    }
}

static void stepped(void) {
    tileplan_program program;
    tileplan_sizes sizes;
    tileplan_port port;
    int8_t *memory = allocate(PLAIN_MEMORY_BYTES, 1);
    OK(tileplan_program_init(&program, plain_program, PLAIN_PROGRAM_BYTES));
    OK(tileplan_program_sizes(&program, &sizes));
    OK(tileplan_program_input(&program, 0, &port));
    memcpy(memory + port.offset, input, sizeof input);
    size_t own = 0;
    for (size_t position = 0; position < sizes.steps; position++) {
        tileplan_step step;
        tileplan_layer layer;
        EACH_FAULT(
            tileplan_program_step(STATE(&program), NUMBER(position, sizes.steps), POINTER(&step)));
        EACH_FAULT(tileplan_program_layer(STATE(&program), NUMBER(step.layer, sizes.layers),
                                          POINTER(&layer)));
        if (layer.operation <= TILEPLAN_OPERATOR_DENSE) {
            own_kernel(&program, position, step, layer, memory);
            own++;
            continue;
        }
        CHECK(tileplan_program_run_step(&program, position, memory, sizes.peak, NULL, 0).code ==
              TILEPLAN_NO_KERNEL);
        EACH_FAULT(tileplan_program_run_step(STATE(&program), NUMBER(position, sizes.steps),
                                             BYTES(memory), LENGTH(sizes.peak),
                                             POINTER(plain_kernels), LENGTH(PLAIN_KERNEL_COUNT)));
    }
    EACH_FAULT(tileplan_program_output(STATE(&program), NUMBER(0, 1), POINTER(&port)));
    CHECK(own > sizes.layers && own < sizes.steps &&
          !memcmp(memory + port.offset, expected, sizeof expected));
}

int main(void) {
    load("input", input, sizeof input);
    load("output", expected, sizeof expected);
    damaged();
    whole();
    arriving();
    stepped();
    free_all();
    puts("a model gives the same outputs whole, arriving and with the caller's kernels");
}
