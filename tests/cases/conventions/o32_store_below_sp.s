# A leaf saves $s0 without allocating a frame.
main:   jal   f
        li    $v0, 10
        syscall
f:      sw    $s0, -4($sp)
        li    $s0, 3
        move  $v0, $s0
        lw    $s0, -4($sp)
        jr    $ra
