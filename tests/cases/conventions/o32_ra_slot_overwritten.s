# n is stored in the word that holds $ra.
main:   li    $a0, 3
        jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 4($sp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
