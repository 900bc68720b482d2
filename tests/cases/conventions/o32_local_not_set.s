# The total is never cleared.
main:   li    $a0, 3
        jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        lw    $t0, 0($sp)
        addu  $v0, $t0, $a0
        addiu $sp, $sp, 8
        jr    $ra
