# $ra is saved after the first call has overwritten it.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        jal   g
        sw    $ra, 4($sp)
        jal   g
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
g:      jr    $ra
