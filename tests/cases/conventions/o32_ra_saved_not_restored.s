# $ra is saved, but never loaded again.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   g
        jal   g
        addiu $sp, $sp, 8
        jr    $ra
g:      jr    $ra
