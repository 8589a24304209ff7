//! Giving other threads the processor first.

/// Not the lowest priority, at which a busy machine would leave the thread holding a lock for long.
/// A refusal changes nothing else, so it is ignored.
pub fn lower_thread_priority() {
    // On Linux, niceness belongs to the calling thread.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    #[cfg(target_os = "macos")]
    // SAFETY: it takes no pointer, and affects only the calling thread.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}
