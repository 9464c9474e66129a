/* The process that tries a shader: see flat/shader.h. */
#pragma once

/* Returns the exit status. */
int shader_trial_run(void);
