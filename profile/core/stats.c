#include "profile/core/stats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process_stats process_stats;

void *stats_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory) {
        fputs("swemu: error: the host has no memory left for the profile\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

struct kernel_stats *stats_kernel(void *function, site_t spawn_site)
{
    struct kernel_stats **link = &process_stats.kernels;
    while (*link && (*link)->function != function) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = stats_allocate(sizeof **link);
        (*link)->function = function;
        (*link)->spawn_site = spawn_site;
        (*link)->shortest = UINT64_MAX;
        (*link)->has_timeline = process_stats.kernel_count++ < TIMELINE_KERNELS;
    }
    return *link;
}

static struct site_counts *slot_for(struct site_counts *sites, size_t capacity, site_t site)
{
    size_t index = (uintptr_t)site * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    for (;; index++) {
        struct site_counts *slot = &sites[index & (capacity - 1)];
        if (slot->site == site || !slot->site) {
            return slot;
        }
    }
}

static void grow_sites(struct kernel_stats *kernel)
{
    size_t capacity = kernel->site_capacity ? 2 * kernel->site_capacity : 16;
    struct site_counts *sites = stats_allocate(capacity * sizeof *sites);
    for (size_t i = 0; i < kernel->site_capacity; i++) {
        if (kernel->sites[i].site) {
            *slot_for(sites, capacity, kernel->sites[i].site) = kernel->sites[i];
        }
    }
    free(kernel->sites);
    kernel->sites = sites;
    kernel->site_capacity = capacity;
}

uint64_t *stats_site(struct kernel_stats *kernel, site_t site)
{
    if (2 * kernel->site_count >= kernel->site_capacity) {
        grow_sites(kernel);
    }
    /* Costs without a site go to the kernel's first line. A site is a return address, hence the + 1. */
    site = site ? site : (const char *)kernel->function + 1;
    struct site_counts *slot = slot_for(kernel->sites, kernel->site_capacity, site);
    if (!slot->site) {
        slot->site = site;
        kernel->site_count++;
    }
    return slot->of;
}

uint64_t *stats_counters(struct kernel_stats *kernel, struct swemu_costs *costs)
{
    struct function_counters *first = costs->counters;
    struct function_counters **link = &first;
    while (*link && (*link)->kernel != kernel) {
        link = &(*link)->next_of_function;
    }
    struct function_counters *function = *link;
    if (function) {
        *link = function->next_of_function;
    } else {
        function = stats_allocate(sizeof *function + costs->counter_count * sizeof function->runs[0]);
        function->costs = costs;
        function->kernel = kernel;
        if (kernel) {
            function->next_of_kernel = kernel->counters;
            kernel->counters = function;
        }
    }
    function->next_of_function = first;
    costs->counters = function;
    return function->runs;
}

void objects_add(struct object_list *list, const struct ldm_object *object)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 16;
        struct ldm_object *items = stats_allocate(list->capacity * sizeof *items);
        if (list->count) {
            memcpy(items, list->items, list->count * sizeof *items);
        }
        free(list->items);
        list->items = items;
    }
    list->items[list->count++] = *object;
}

void objects_remove(struct object_list *list, const struct ldm_object *object)
{
    for (size_t i = list->count; i-- > 0;) {
        if (list->items[i].address == object->address) {
            list->count--;
            memmove(&list->items[i], &list->items[i + 1], (list->count - i) * sizeof *list->items);
            return;
        }
    }
}

void stats_note_usage(struct kernel_stats *kernel, struct ldm_usage usage, const struct object_list *live)
{
    size_t bytes = usage.static_bytes + usage.heap_bytes + usage.stack_bytes;
    if (bytes <= kernel->peak_ldm_bytes) {
        return;
    }
    kernel->peak_ldm_bytes = bytes;
    kernel->peak_objects.count = 0;
    for (size_t i = 0; i < live->count; i++) {
        objects_add(&kernel->peak_objects, &live->items[i]);
    }
}
