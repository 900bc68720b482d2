# The frame has two words, and the third store hits the caller's saved $ra.
main:   jal   outer
        li    $v0, 10
        syscall
outer:  addiu $sp, $sp, -4
        sw    $ra, 0($sp)
        jal   inner
        lw    $ra, 0($sp)
        addiu $sp, $sp, 4
        jr    $ra
inner:  addiu $sp, $sp, -8
        sw    $s0, 0($sp)
        sw    $s1, 4($sp)
        sw    $s2, 8($sp)
        lw    $s2, 8($sp)
        lw    $s1, 4($sp)
        lw    $s0, 0($sp)
        addiu $sp, $sp, 8
        jr    $ra
